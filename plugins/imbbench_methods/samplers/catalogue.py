"""Registers the samplers."""

from imbbench import Registry


def register(registry: Registry) -> None:
    pass
