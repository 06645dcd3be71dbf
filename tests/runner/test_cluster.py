"""The same plan on a real Dask scheduler and two worker processes, on loopback."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import dataclass

import pandas as pd
import pytest

import imbbench
from imbbench.runner.planning import fingerprint
from running import PLUGINS, command, lines, run, untimed, wait_for

distributed = pytest.importorskip("distributed")


@dataclass
class Cluster:
    address: str
    client: object
    workers: list
    log: object


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    environment = {**os.environ, "SPY_LOG": str(folder / "log")}
    with ExitStack() as stack:

        def dask(*arguments):
            words = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
            words += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(
                words, cwd=folder, env=environment, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        dask("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield Cluster(address, client, workers, folder / "log")


def test_time_limits_and_crashes_hold_on_the_cluster(tmp_path, cluster):
    flags = ["--dataset=ecoli3", "--folds=2", "--repeats=1", "--timeout=2", "--out", tmp_path]
    flags += ["--classifier=hangs,knn,segfaults", "--plugin", PLUGINS / "rogues.py"]
    assert command("run", *flags, "--scheduler", cluster.address).returncode == 0
    statuses = list(imbbench.load(tmp_path).table["status"])
    assert statuses == ["timeout", "timeout", "ok", "ok", "failed", "failed"]


def test_other_versions_are_refused(tmp_path, cluster, monkeypatch):
    real = fingerprint.version_of
    monkeypatch.setattr(fingerprint, "version_of", lambda n: "0.1" if n == "numpy" else real(n))
    with pytest.raises(imbbench.InputError, match=r"differs from this machine: numpy is .* 0\.1"):
        run(tmp_path, pipelines="knn", scheduler=cluster.client)


def test_scores_equal_a_local_run_s_though_a_worker_is_killed(tmp_path, cluster, monkeypatch):
    monkeypatch.setenv("SPY_LOG", str(tmp_path / "log"))
    options = {
        "datasets": ["ecoli3", "flare-F", "glass4"],
        "plugins": shutil.copy(PLUGINS / "spies.py", tmp_path),
        "samplers": "none,smote",
        "classifiers": "knn,spy(pause=0.1)",
    }
    local = run(tmp_path / "local", **options, jobs=2)

    def kill_midway():
        wait_for(lambda: len({json.loads(line)["pid"] for line in lines(cluster.log)}) == 2)
        cluster.workers[0].kill()

    def forget_the_file(*arguments):
        # The workers cannot have read it from here.
        (tmp_path / "spies.py").unlink()
        return connect(*arguments)

    from imbbench.runner.workers import cluster as module

    connect = module.connect
    monkeypatch.setattr(module, "connect", forget_the_file)
    killer = threading.Thread(target=kill_midway)
    killer.start()
    remote = run(tmp_path / "remote", **options, scheduler=cluster.address)
    assert not killer.is_alive()
    assert len(cluster.client.nthreads()) == 1
    assert len(lines(cluster.log)) >= 30
    pd.testing.assert_frame_equal(untimed(remote), untimed(local), check_exact=True)


def test_an_adaptive_cluster_starts_without_workers(tmp_path):
    options = {
        "n_workers": 0,
        "processes": False,
        "threads_per_worker": 1,
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as adaptive:
        adaptive.adapt(minimum=0, maximum=1, interval="100ms")
        with distributed.Client(adaptive, set_as_default=False) as client:
            assert (
                list(run(tmp_path, pipelines="knn", scheduler=client).table["status"]) == ["ok"] * 5
            )
