"""The jitter plugin for imbbench."""
