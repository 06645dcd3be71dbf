"""Finds methods by the role in their registry entry, since the core knows none by name."""

from functools import cache

from imbbench.plugins.loading import load_registry


@cache
def installed(role: str) -> str | None:
    """The name of an installed method with this role, for advice on what to run next."""
    methods = load_registry().methods.values()
    return next((method.name for method in methods if method.role == role), None)
