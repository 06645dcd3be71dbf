"""Tells the user how a run is going, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

LOG_SECONDS = 30


class Reporter:
    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet

    def say(self, line: str) -> None:
        if not self._quiet:
            print(line, file=sys.stderr, flush=True)

    @contextmanager
    def progress(self, fits: int, cost: int) -> Iterator[Callable[[int], None]]:
        """Gives a function to call with each finished fit's cost.

        A terminal gets a bar, and a log file a line now and then.
        """
        console = Console(stderr=True)
        live = not self._quiet and (console.is_terminal or console.is_jupyter)
        columns = BarColumn(), TextColumn("{task.description}")
        done = paid = 0
        started = shown = time.monotonic()
        bar = Progress(*columns, console=console, transient=True)
        with bar if live else nullcontext():
            row = bar.add_task(f"0 of {fits:,} fits", total=cost)

            def advance(step: int) -> None:
                nonlocal done, paid, shown
                done, paid, now = done + 1, paid + step, time.monotonic()
                if now - shown >= (0.1 if live else LOG_SECONDS):
                    shown = now
                    left = timedelta(seconds=round((now - started) * (cost - paid) / paid))
                    line = f"{done:,} of {fits:,} fits, about {left} left"
                    bar.update(row, completed=paid, description=line)
                    if not live:
                        self.say(line)

            yield advance
