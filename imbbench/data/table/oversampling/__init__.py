"""Recognises a table that was oversampled before it was saved, and restores the original."""

from imbbench.data.table.oversampling.removal import without_oversampling

__all__ = ["without_oversampling"]
