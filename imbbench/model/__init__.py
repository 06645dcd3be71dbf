"""A fitted pipeline in use: its file, its scores for new rows, and what they rest on."""
