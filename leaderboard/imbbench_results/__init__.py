"""The published results: every file here that `imbbench submit` wrote."""

from pathlib import Path

import imbbench


@imbbench.hookimpl
def imbbench_register(registry: imbbench.Registry) -> None:
    for path in sorted(Path(__file__).parent.glob("*.sqlite.xz")):
        registry.results(path)
