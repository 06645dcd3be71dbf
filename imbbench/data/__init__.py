"""Data sets: reading, downloading, splitting and preprocessing."""
