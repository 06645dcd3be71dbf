"""Registers the classifiers."""

from imbbench import Registry


def register(registry: Registry) -> None:
    pass
