"""What it costs to fit in a supervised worker rather than in this process.

Each task of the KEEL benchmark (every eighth set) runs both ways in turn, on one thread.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import closing

from threadpoolctl import threadpool_limits

from benchmarks.speed.keel_grid import PIPELINES
from imbbench.plugins.loading import load_registry
from imbbench.runner import batching
from imbbench.runner.evaluation.evaluate import evaluate
from imbbench.runner.evaluation.state import WorkerState
from imbbench.runner.evaluation.task import Setup, Task
from imbbench.runner.planning.plan import make_plan, pending
from imbbench.runner.planning.request import Request
from imbbench.runner.workers.executors import LocalExecutor
from imbbench.runner.workers.process import WorkerPool
from imbbench_suites import keel


def seconds(run: Callable[[Task], Iterable[object]], task: Task) -> float:
    start = time.perf_counter()
    list(run(task))
    return time.perf_counter() - start


def main() -> None:
    request = Request.of(datasets=sorted(keel.NAMES)[::8], pipelines=list(map("+".join, PIPELINES)))
    setup = Setup("isolation", (), {}, request.scale, request.timeout)
    with closing(WorkerPool()) as pool:
        plan = make_plan(request, load_registry(), pool.folder, print)
        jobs = {spec.text: batching.job_of(spec) for spec in plan.specs}
        tasks = batching.make_tasks(list(pending(plan, None)), jobs)
        state = WorkerState(setup, send=lambda message: None)
        ways = LocalExecutor(setup, pool, workers=1).run, lambda task: evaluate(task, state)
        with threadpool_limits(1):
            for warm_up in ways:
                seconds(warm_up, tasks[-1])
            times = [[seconds(way, task) for way in ways] for task in tasks]
    isolated, direct = map(sum, zip(*times, strict=True))
    print(f"isolated {isolated:.1f} s, direct {direct:.1f} s: {isolated / direct - 1:+.1%}", end="")
    print("  target under 5%")


if __name__ == "__main__":
    main()
