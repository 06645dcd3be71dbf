"""Clocks and the report line that every speed benchmark shares."""

import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean
from typing import TypeVar

Value = TypeVar("Value")


def cpu_seconds(work: Callable[[], Value]) -> tuple[float, Value]:
    """The CPU time that `work` takes in this process, and what it returns."""
    start = time.process_time()
    value = work()
    return time.process_time() - start, value


def report(work: str, ours: float, peer: float, target: float | None, extra: str = "") -> None:
    """Print one comparison; the ratio is the peer's seconds over ours."""
    _line(work, f"ours {ours:8.3f} s  peer {peer:8.3f} s", peer / ours, target, extra)


def report_mean(
    work: str, seconds: Iterable[tuple[float, float]], target: float | None, extra: str = ""
) -> None:
    """Print the geometric mean of the ratios of (ours, peer) pairs, and the worst one."""
    ratios = [peer / ours for ours, peer in seconds]
    detail = f"{len(ratios):3} inputs, lowest {min(ratios):9.2f}x"
    _line(work, detail, geometric_mean(ratios), target, extra)


def _line(work: str, detail: str, ratio: float, target: float | None, extra: str) -> None:
    verdict = ""
    if target is not None:
        verdict = f"target {target:.3g}x {'met' if ratio >= target else 'MISSED'}"
    print(f"{work:44} {detail:32} {ratio:7.2f}x  {verdict}  {extra}".rstrip(), flush=True)
