"""What the tests of whole runs share."""

import subprocess
import sys
import time
from pathlib import Path

import imbbench

PLUGINS = Path(__file__).parent / "plugins"
COMMAND = [sys.executable, "-m", "imbbench"]
KEY = ["dataset", "pipeline", "repeat", "fold"]


def run(out, **options):
    defaults = {"datasets": "ecoli3", "repeats": 1, "jobs": 1, "site": False, "quiet": True}
    if "data" in options:
        del defaults["datasets"]
    return imbbench.run(out=out, **defaults | options)


def cli(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def untimed(results):
    return results.table.drop(columns="fit_seconds").set_index(KEY).sort_index()


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
