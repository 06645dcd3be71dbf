"""Times a whole command, and watches the memory of all its processes."""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.1
TURN_SECONDS = 45


@dataclass(frozen=True)
class Usage:
    """`peak_bytes` sums resident memory, so libraries that processes share count in each."""

    seconds: float
    peak_bytes: int
    output: str

    @property
    def memory(self) -> str:
        return f"{self.peak_bytes / 1e6:,.0f} MB"


def python(*arguments: object) -> Usage:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output)
        peak = 0
        while process.poll() is None:
            peak = max(peak, _resident(process))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args, text)
    return Usage(seconds, peak, text)


def imbbench(*arguments: object) -> Usage:
    return python("-m", "imbbench", *arguments)


def in_turn(*jobs: Callable[[], Usage]) -> list[Usage]:
    """Each job's median run. Short jobs take turns for a while, so that all meet the same noise."""
    runs: list[list[Usage]] = [[] for _ in jobs]
    start = time.perf_counter()
    while time.perf_counter() - start < TURN_SECONDS or len(runs[0]) % 2 == 0:
        for job, usages in zip(jobs, runs, strict=True):
            usages.append(job())
    return [sorted(usages, key=lambda usage: usage.seconds)[len(usages) // 2] for usages in runs]


def _resident(process: psutil.Process) -> int:
    try:
        return sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
    except psutil.Error:
        return 0
