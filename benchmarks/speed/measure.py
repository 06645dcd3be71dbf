"""Clocks and the report line that every speed benchmark shares."""

import multiprocessing
import time
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection
from statistics import geometric_mean

import psutil


def cpu_seconds[Value](work: Callable[[], Value]) -> tuple[float, Value]:
    """The CPU time that `work` takes in this process, and what it returns."""
    start = time.process_time()
    value = work()
    return time.process_time() - start, value


def cpu_seconds_within(limit: float, work: Callable, *arguments: object) -> tuple[float, bool]:
    """The CPU time of `work` in a process that is stopped at `limit`, and whether it finished."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_clocked, args=(sender, work, arguments))
    child.start()
    sender.close()
    start, process = receiver.recv(), psutil.Process(child.pid)
    try:
        while not receiver.poll(0.05):
            if (spent := sum(process.cpu_times()[:2]) - start) > limit:
                return spent, False
        return receiver.recv() - start, True
    finally:
        child.kill()
        child.join()


def _clocked(sender: Connection, work: Callable, arguments: tuple) -> None:
    sender.send(time.process_time())
    work(*arguments)
    sender.send(time.process_time())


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
