"""Signals, full disks and rival runs lose nothing."""

import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

import pandas as pd
import psutil
import pytest

import imbbench
from running import COMMAND, PLUGINS, cli, command, lines, run, untimed, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@contextmanager
def started(*arguments):
    words = [*COMMAND, "run", *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def stored(out):
    try:
        return imbbench.load(out).table
    except imbbench.InputError as error:
        assert "holds no results" in str(error)
        return pd.DataFrame(columns=["pipeline", "seed"])


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_leaves_no_process_and_no_scratch_behind(tmp_path, monkeypatch, how):
    monkeypatch.setenv("ROGUE_LOG", str(tmp_path / "log"))
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    out = tmp_path / "out"
    flags = ["--dataset=ecoli3", "--classifier=constant,hangs", "--plugin", PLUGINS / "rogues.py"]
    with started(*flags, "-j", 2, "--out", out) as process:
        wait_for(lambda: len(lines(tmp_path / "log")) == 2 and len(stored(out)) == 2)
        family = psutil.Process(process.pid).children(recursive=True)
        assert len(family) >= 4
        if how == "SIGINT":
            rival = command("run", "--dataset=ecoli3", "--pipeline=knn", "--out", out)
            assert rival.returncode == 2
            assert "another run is writing" in rival.stderr
        process.send_signal(getattr(signal, how))
        _, errors = process.communicate(timeout=30)
    wait_for(lambda: not any(map(alive, family)) and not list(scratch.iterdir()), seconds=30)
    assert len(stored(out)) == 2
    if how != "SIGKILL":
        assert process.returncode == 130
        assert b"To resume:\n  imbbench run --dataset=ecoli3" in errors
        assert b"Traceback" not in errors


def test_repeated_kills_lose_nothing_and_repeat_nothing(tmp_path, monkeypatch):
    log, out = tmp_path / "log", tmp_path / "out"
    monkeypatch.setenv("SPY_LOG", str(log))
    pipelines = [f"smote+spy(pause=0.03, tag={tag})" for tag in range(16)]
    flags = ["--dataset=glass4", "--repeats=3", "-j1", "--plugin", PLUGINS / "spies.py"]
    flags += [*(f"--pipeline={spec}" for spec in pipelines), "--out", out]
    rng, fits_when_stored = random.Random(0), {}

    def fits():
        records = pd.read_json(log, lines=True)
        return Counter(zip(records["tag"].map(pipelines.__getitem__), records["seed"], strict=True))

    for kill in range(8):
        before = len(lines(log))
        with started(*flags) as process:
            # Most kills land among the fits; the rest while it starts and plans.
            if kill % 4:
                wait_for(lambda: len(lines(log)) > before)  # noqa: B023
            time.sleep(rng.uniform(0, 0.7 if kill % 4 else 2.5))
            family = psutil.Process(process.pid).children(recursive=True)
        assert process.returncode == -signal.SIGKILL
        wait_for(lambda: not any(map(alive, family)))  # noqa: B023
        table = stored(out)
        counts = fits() if len(table) else {}
        for cell in zip(table["pipeline"], table["seed"], strict=True):
            fits_when_stored.setdefault(cell, counts[cell])
    assert command("run", *flags).returncode == 0
    assert len(fits_when_stored) > 20
    assert fits_when_stored.items() <= fits().items()
    options = {"datasets": "glass4", "repeats": 3, "plugins": PLUGINS / "spies.py", "jobs": 4}
    undisturbed = run(tmp_path / "calm", pipelines=pipelines, **options)
    pd.testing.assert_frame_equal(untimed(imbbench.load(out)), untimed(undisturbed))


def test_a_full_disk_stops_the_run_and_the_same_command_resumes(tmp_path):
    import resource

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    pipelines = [f"knn(n_neighbors={k})" for k in range(1, 41)]
    flags = ["run", "--dataset=ecoli3", "--classifier", ",".join(pipelines), "--out", tmp_path]
    cut_short = cli(*flags, preexec_fn=limit_file_size)
    assert cut_short.returncode == 2
    assert "cannot write" in cut_short.stderr.splitlines()[-1]
    assert "Traceback" not in cut_short.stderr
    kept = stored(tmp_path)
    assert 0 < len(kept) < 600
    assert f"{len(kept)} already stored" in command(*flags).stderr
    whole = run(tmp_path / "calm", pipelines=pipelines, repeats=3)
    pd.testing.assert_frame_equal(untimed(imbbench.load(tmp_path)), untimed(whole))
