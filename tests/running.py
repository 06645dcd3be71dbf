"""What the tests of whole runs share."""

import io
import subprocess
import sys
import time
from collections import namedtuple
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

import imbbench
from imbbench.cli import main

PLUGINS = Path(__file__).parent / "plugins"
COMMAND = [sys.executable, "-m", "imbbench"]
KEY = ["dataset", "pipeline", "repeat", "fold"]
Ended = namedtuple("Ended", "returncode stdout stderr")


def run(out, **options):
    defaults = {"datasets": "ecoli3", "repeats": 1, "jobs": 1, "site": False, "quiet": True}
    if "data" in options:
        del defaults["datasets"]
    return imbbench.run(out=out, **defaults | options)


def cli(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def command(*arguments, cwd="."):
    """As `cli`, but in this process, which saves the seconds that a new one takes to start."""
    out, err = (io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2))
    with (
        patch.object(sys, "argv", ["imbbench", *map(str, arguments)]),
        patch("signal.signal"),
        chdir(cwd),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    return Ended(stopped.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def untimed(results):
    return results.table.drop(columns="fit_seconds").set_index(KEY).sort_index()


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
