"""The large ends: a million stored results, and a table of three million rows."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed import processes
from imbbench.metrics.fold import fold_metrics
from imbbench.plugins.loading import load_registry
from imbbench.runner.execute import record_run
from imbbench.runner.planning.plan import make_plan
from imbbench.runner.planning.request import Request
from imbbench.store.outcome import Outcome
from imbbench.store.writer import writing

REPEATS, PIPELINES = 10, 203
ROWS, COLUMNS = 3_000_000, 30


def fill_with_noise(request: Request, scratch: Path) -> int:
    """Store random scores for the whole request, as if it had run."""
    plan, rng = make_plan(request, load_registry(), scratch, print), np.random.default_rng(0)
    with writing(request.out) as writer:
        record = record_run(plan, writer)
        for data in plan.data:
            for fold, fold_id in zip(data.folds, record.fold_ids[data.info.name], strict=True):
                drawn = []
                for scores in rng.random((8, len(fold.labels))):
                    alerts = scores > 0.5
                    metrics = fold_metrics(fold.labels, scores, alerts, probabilities=True)
                    drawn.append(Outcome("", "ok", "", "", metrics, scores, alerts))
                for pipeline_id in record.pipeline_ids.values():
                    writer.add(fold_id, pipeline_id, drawn[rng.integers(len(drawn))])
            writer.commit()
    return plan.size


def first_output(*arguments: object, containing: str = "") -> float:
    """Seconds until the command prints a line with this text."""
    command = [sys.executable, "-m", "imbbench", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        line = next(line for line in process.stdout if containing.encode() in line)
        seconds = time.perf_counter() - start
        process.terminate()
    assert not line.startswith(b"error"), line
    return seconds


def million_results(folder: Path) -> None:
    specs = [f"knn(n_neighbors={k + 1})" for k in range(PIPELINES)]
    request = Request.of(suite="keel", pipelines=specs, repeats=REPEATS, out=folder / "out")
    print(f"{fill_with_noise(request, folder):,} results stored; target 30 s for each:")
    resume = ["run", "--suite=keel", f"--repeats={REPEATS}", *(f"--pipeline={s}" for s in specs)]
    for name, seconds in {
        "resume": first_output(*resume, "--out", request.out, containing="0 fits to run"),
        "compare": first_output("compare", request.out),
        "export": first_output("export", request.out),
    }.items():
        print(f"  {name:8} {seconds:5.1f} s")


def long_table(folder: Path) -> None:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(ROWS, COLUMNS))).add_prefix("x")
    table["label"] = table["x0"] + rng.normal(size=ROWS) > 3.3
    table.to_parquet(folder / "long.parquet")
    del table
    flags = ["--data", folder / "long.parquet", "--pipeline", "random_under+xgboost"]
    usage = processes.imbbench("run", *flags, "--out", folder / "long")
    multiple = usage.peak_bytes / (ROWS * COLUMNS * 8)
    print(f"{ROWS:,} × {COLUMNS}: {usage.seconds:.0f} s, peak {usage.memory}, ", end="")
    print(f"{multiple:.1f} times its float64 size; target 5")


def main(parts: list[str]) -> None:
    for name, benchmark in {"store": million_results, "table": long_table}.items():
        if name in parts or not parts:
            with tempfile.TemporaryDirectory() as folder:
                benchmark(Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
