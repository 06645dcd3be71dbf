"""Turns a request into folds and pipelines, before anything is fitted."""
