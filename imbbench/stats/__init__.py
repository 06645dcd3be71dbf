"""Statistics over plain score tables."""
