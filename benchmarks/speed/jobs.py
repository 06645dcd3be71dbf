"""Whole jobs on one table as users type them, beside `table_peer`, by the wall clock.

Name some of `one`, `1000`, `30000`, `500000` and `model` to run only those.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import imbbench
from benchmarks.speed import processes
from benchmarks.speed.measure import report

PEER = ("-m", "benchmarks.speed.table_peer")
API = (
    "import sys, imbbench, pandas as pd; X = pd.read_csv(sys.argv[1]).drop(columns='id');"
    "imbbench.run(y=X.pop('label'), X=X, pipelines=sys.argv[2:] or None, quiet=True)"
)
GOAL = 20


def write_table(folder: Path, rows: int, categories: bool) -> Path:
    """An id, twelve features of which `categories` makes four text, and 5% positives."""
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, 12))
    risk = X[:, 0] * X[:, 1] + np.abs(X[:, 2]) + X[:, 3:9] @ rng.normal(0, 0.4, 6)
    risk += rng.normal(size=rows)
    table = pd.DataFrame(X.round(4)).add_prefix("x")
    for at, levels in enumerate((3, 5, 8, 12) if categories else (), start=7):
        table[f"x{at}"] = pd.qcut(X[:, at], levels, list("abcdefghijkl"[:levels])).astype(str)
    table.insert(0, "id", np.arange(rows) + 1)
    table["label"] = (risk > np.quantile(risk, 0.95)).astype(int)
    path = folder / f"{'mixed' if categories else 'numeric'}-{rows}.csv"
    pyarrow.csv.write_csv(pa.Table.from_pandas(table), path)
    return path


def compare_runs(work: str, table: Path, named: tuple[str, ...] = (), api: bool = True) -> None:
    outs: list[str] = []

    def command() -> processes.Usage:
        outs.append(tempfile.mkdtemp(dir=table.parent))
        flags = (f"--pipeline={name}" for name in named)
        return processes.imbbench("run", "--data", table, "--out", outs[-1], *flags)

    def script() -> processes.Usage:
        results = imbbench.load(outs[0])
        repeats = results.runs[0].protocol["repeats"]
        return processes.python(*PEER, "run", table, repeats, *results.pipelines)

    from_python = [partial(processes.python, "-c", API, table, *named)] * api
    ours, peer, *others = processes.in_turn(command, script, *from_python)
    results = imbbench.load(outs[0])
    scores = f"ours {results.table['average_precision'].mean():.4f}, peer {peer.output.split()[-1]}"
    details = f"{len(results.pipelines)} pipelines; mean average precision: {scores}"
    report(work, ours.seconds, peer.seconds, GOAL, details)
    for usage in others:
        report("  from Python", usage.seconds, peer.seconds, GOAL)


def compare_models(folder: Path, spec: str = "random_under+xgboost") -> None:
    table, ours, theirs = write_table(folder, 500_000, True), folder / "ours", folder / "theirs"
    processes.imbbench("run", "--data", table, "--pipeline", spec, "--out", folder / "model")
    fitted, thresholded, bare = processes.in_turn(
        partial(processes.imbbench, "fit", folder / "model", "--model", ours),
        partial(processes.python, *PEER, "fit", table, theirs, spec, "thresholded"),
        partial(processes.python, *PEER, "fit", table, theirs, spec, "bare"),
    )
    for kind, peer, goal in (("thresholded", thresholded, GOAL), ("bare", bare, 1)):
        report(f"fit, 500,000 rows, against a {kind} fit", fitted.seconds, peer.seconds, goal)
    for rows in (1000, 3_000_000):
        table = write_table(folder, rows, True)
        scored, peer = processes.in_turn(
            partial(processes.imbbench, "predict", ours, table, "--id", "id"),
            partial(processes.python, *PEER, "predict", table, theirs),
        )
        memory = f"peak {scored.memory}, peer {peer.memory}"
        report(f"predict, {rows:,} rows", scored.seconds, peer.seconds, 1, memory)


def main(parts: list[str]) -> None:
    parts = parts or ["one", "1000", "30000", "500000", "model"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # So that no job pays for compiling, which `startup` times. Long tables have other kernels.
        for rows in (3001, 60_001):
            flags = "--folds=2", "--repeats=1", f"--out={folder / 'warm'}"
            processes.imbbench("run", "--data", write_table(folder, rows, True), *flags)
        if "one" in parts:
            compare_runs(
                "one pipeline, 1,000 rows",
                write_table(folder, 1000, False),
                ("logistic_regression",),
            )
        for rows in (int(part) for part in parts if part.isdecimal()):
            for kind in ("numeric", "with categories"):
                table = write_table(folder, rows, kind != "numeric")
                compare_runs(f"default grid, {rows:,} rows, {kind}", table, api=rows < 100_000)
        if "model" in parts:
            compare_models(folder)


if __name__ == "__main__":
    main(sys.argv[1:])
