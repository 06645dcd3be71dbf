"""Forests, boosting and cascades."""
