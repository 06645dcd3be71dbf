"""The command line. Each command parses, calls the library and prints."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

import imbbench
from imbbench.cli import browse, compare, model, paper, plugin, results, run, study
from imbbench.errors import InputError

USAGE_ERROR = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(model.fit)
app.command()(model.predict)
app.command()(model.explain)
app.command()(model.report)
app.command()(study.study)
app.command()(results.leaderboard)
app.command()(compare.compare)
app.command()(paper.table)
app.command()(paper.paper)
app.command()(paper.plot)
app.command()(results.export)
app.command()(results.runs)
app.command()(results.failures)
app.command("list")(browse.list_entries)
app.command()(browse.show)
app.command()(browse.fetch)
app.command()(results.submit)
app.add_typer(plugin.app, name="plugin")


def _print_version(asked: bool) -> None:
    if asked:
        print(imbbench.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Benchmark methods for imbalanced classification."""


def main() -> None:
    # Collections that walk the libraries' objects, as they load and at exit, take half a second.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Redirected output is Windows-1252 on Windows, which has no α or χ².
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # Patterns such as yeast* name data sets, so Windows must not match them to files.
        sys.exit(app(prog_name="imbbench", standalone_mode=False, windows_expand_args=False) or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except typer.TyperException as error:
        message = error.format_message()
        print(message if message.startswith("Usage:") else f"error: {message}", file=sys.stderr)
        sys.exit(USAGE_ERROR)
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(USAGE_ERROR)
