"""Fits and scores pipelines on one fold, inside a worker."""
