"""The one hook that a plugin implements."""

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from imbbench.plugins.registry import Registry

PROJECT = "imbbench"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def imbbench_register(registry: Registry) -> None:
    """Add methods, data sets, suites or metrics to `registry`.

    Every command calls this, so it should import nothing heavy: give factories as
    `"module:Class"` strings.
    """
