"""Registers the features."""

from imbbench import Registry


def register(registry: Registry) -> None:
    pass
