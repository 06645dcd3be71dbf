"""Registers the combiners."""

from imbbench import Registry


def register(registry: Registry) -> None:
    pass
