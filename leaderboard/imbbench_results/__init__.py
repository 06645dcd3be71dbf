"""The published results: what `imbbench submit` and `imbbench study --submit` wrote here."""

from pathlib import Path

import imbbench


@imbbench.hookimpl
def imbbench_register(registry: imbbench.Registry) -> None:
    for path in sorted(Path(__file__).parent.glob("*.sqlite.xz")):
        registry.results(path)
    for folder in sorted(Path(__file__).parent.glob("studies/*/")):
        registry.study_results(folder.name, folder)
