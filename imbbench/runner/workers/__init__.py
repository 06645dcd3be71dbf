"""Starts, feeds and watches worker processes, here or on a cluster."""
