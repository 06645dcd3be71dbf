"""Turns each file format into raw cells."""
