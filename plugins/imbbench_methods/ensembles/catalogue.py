"""Registers the ensembles."""

from imbbench import Registry


def register(registry: Registry) -> None:
    pass
