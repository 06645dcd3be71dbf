"""`imbbench plugin`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from imbbench.cli.browse import Plugins
from imbbench.plugins.entries import Kind
from imbbench.plugins.loading import load_registry

app = typer.Typer(help="Write and check plugins.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def new(name: str, kind: Annotated[Kind, Option(help="What the method is.")]) -> None:
    """Write a working plugin package, with a test, into this folder."""
    from imbbench.plugins.scaffold import write_plugin

    folder = write_plugin(name, kind, Path(), load_registry())
    print(f"Wrote {folder}. Next:\n  pip install -e ./{folder}\n  imbbench plugin check {name}")


@app.command()
def check(name: str, plugins: Plugins = None) -> None:
    """Check that a method keeps its contract."""
    from imbbench.testing import run_checks

    failed = False
    for finding in run_checks(name, plugins=plugins or ()):
        if finding.problem:
            failed = True
            print(f"FAILED  {finding.check}: {name} {finding.problem}\n        {finding.fix}")
        else:
            print(f"ok      {finding.check}")
    raise typer.Exit(int(failed))
