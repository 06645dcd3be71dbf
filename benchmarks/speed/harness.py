"""Whole runs of `imbbench run` beside the peer's loop, by the wall clock, on all cores.

`keel` uses the built-in methods on all 99 sets. `dotted` uses the libraries' own classes on every
fourth set, which leaves only the harness to make a difference.
"""

import sys
import tempfile
from collections.abc import Callable

import imbbench
from benchmarks.speed import processes
from benchmarks.speed.keel_grid import PIPELINES, dotted
from benchmarks.speed.measure import report
from imbbench_suites import keel


def flags(every: int, spell: Callable[[str], str] = str) -> list[str]:
    datasets = [f"--dataset={name}" for name in sorted(keel.NAMES)[::every]]
    return datasets + [f"--pipeline={'+'.join(map(spell, names))}" for names in PIPELINES]


def side_by_side(work: str, every: int, spell: Callable[[str], str], target: float) -> None:
    with tempfile.TemporaryDirectory() as out:
        ours = processes.imbbench("run", *flags(every, spell), "--out", out)
        table = imbbench.load(out).table
    peer = processes.python("-m", "benchmarks.speed.peer", every)
    report(work, ours.seconds, peer.seconds, target, f"peak {ours.memory}, peer {peer.memory}")
    print(f"  ours: mean average precision {table['average_precision'].mean():.4f}; ", end="")
    print(f"{(table['status'] != 'ok').sum()} fits failed\n  peer: {peer.output.splitlines()[-1]}")


def main(parts: list[str]) -> None:
    if "keel" in parts or not parts:
        side_by_side("67 pipelines, all of KEEL", 1, str, 15)
    if "dotted" in parts or not parts:
        side_by_side("the harness alone, every fourth set", 4, dotted, 1.5)


if __name__ == "__main__":
    main(sys.argv[1:])
