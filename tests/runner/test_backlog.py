"""Handing out work, on a simulated clock."""

import heapq
import itertools
import random
from collections import Counter
from pathlib import Path

import pytest

from imbbench.runner.evaluation.task import Job, Task
from imbbench.runner.workers.backlog import Backlog
from imbbench.store.outcome import Outcome


def job(spec):
    sampler, _, model = spec.rpartition("+")
    return Job(spec, "", sampler, model)


def play(seconds, folds, workers, cost=None):
    """When the last worker ends, and the tasks as they were handed out."""
    cost = cost or {"table": 1}
    jobs = tuple(map(job, seconds))
    tasks = [Task(name, Path(), fold, jobs) for name in cost for fold in range(folds)]
    backlog, events, order = Backlog(tasks, cost), [], itertools.count()
    now, running, given = 0, 0, []
    while backlog or running:
        while backlog and running < workers:
            given.append(task := backlog.take(workers))
            running, end = running + 1, now
            for spec in (each.spec for each in task.jobs):
                end += (spent := seconds[spec] * cost[task.dataset])
                outcome = Outcome(spec, "ok", metrics={"fit_seconds": spent})
                heapq.heappush(events, (end, next(order), task, outcome))
            heapq.heappush(events, (end, next(order), task, None))
        now, _, task, outcome = heapq.heappop(events)
        if outcome:
            backlog.count(task, outcome)
        else:
            running -= 1
    return now, given


@pytest.mark.parametrize("seed", range(30))
def test_each_fit_is_given_once_and_with_all_that_share_its_sampler(seed):
    rng = random.Random(seed)
    specs = [f"{sampler}{model}" for sampler in ("", "smote+", "enn+") for model in "abcd"]
    seconds = {spec: rng.choice([0, 0.1, 1, 30]) for spec in rng.sample(specs, rng.randint(1, 12))}
    cost, folds = {"large": rng.choice([1, 100]), "small": 1}, rng.randint(1, 6)
    _, given = play(seconds, folds, rng.randint(1, 16), cost)
    fits = Counter((task.dataset, task.fold, each.spec) for task in given for each in task.jobs)
    assert fits == Counter(itertools.product(cost, range(folds), seconds))
    sampled = Counter(
        (task.dataset, task.fold, sampler)
        for task in given
        for sampler in {each.sampler for each in task.jobs} - {""}
    )
    assert set(sampled.values()) <= {1}


@pytest.mark.parametrize(("folds", "workers"), [(5, 2), (5, 4), (15, 2), (15, 8), (15, 12)])
def test_workers_finish_together_though_one_pipeline_is_half_the_work(folds, workers):
    seconds = {f"quick{number}": 0.5 for number in range(10)} | {"slow": 5}
    end, _ = play(seconds, folds, workers)
    assert end <= 1.05 * folds * sum(seconds.values()) / workers


def test_folds_stay_whole_for_one_worker_and_while_much_is_left():
    seconds = {"a": 1, "b": 2, "c": 3}
    assert [len(task.jobs) for task in play(seconds, 5, 1)[1]] == [3] * 5
    assert [len(task.jobs) for task in play(seconds, 100, 4)[1][:90]] == [3] * 90
