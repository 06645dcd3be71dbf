"""Compiled routines that the estimators share."""
