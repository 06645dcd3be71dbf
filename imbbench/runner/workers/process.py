"""Starts worker processes, talks to them, and makes sure that none outlives its parent."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from imbbench.runner.workers import guardian, launch

MAX_LOG = 20_000


class Stopped(Exception):
    """The run is ending, so nothing more is started or reported."""


class WorkerPool:
    """A scratch folder and worker processes, which all go when this process does."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="imbbench-"))
        self.closed = False
        self._lock = threading.Lock()
        self._ready: list[Process] = []
        self._processes: set[Process] = set()
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", guardian.__file__, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def warm(self, count: int) -> None:
        """Start workers ahead of need, so that they import while the run is being planned."""
        if launch.FORKS:
            launch.warm_up()
        else:
            self._ready += [self._start() for _ in range(count - len(self._ready))]

    def take(self) -> Process:
        try:
            return self._ready.pop()
        except IndexError:
            return self._start()

    def release(self, process: Process) -> None:
        process.kill()
        with self._lock:
            if process in self._processes:
                self._processes.remove(process)
                self._tell(f"-{process.pid}")
        process.close()

    def close(self) -> None:
        with self._lock:
            if self.closed:
                return
            self.closed = True
            processes, self._processes = self._processes, set()
            for process in processes:
                process.kill()
                self._tell(f"-{process.pid}")
        for process in processes:
            process.close()
        self._guardian.communicate()

    def _start(self) -> Process:
        if self.closed:
            raise Stopped
        # Outside the lock, since it waits for the server's imports.
        process = Process()
        with self._lock:
            if not self.closed:
                self._processes.add(process)
                self._tell(f"+{process.pid}")
                return process
        process.kill()
        process.close()
        raise Stopped

    def _tell(self, line: str) -> None:
        assert self._guardian.stdin
        with contextlib.suppress(OSError):
            self._guardian.stdin.write(f"{line}\n".encode())


class Process:
    """One worker, and the log of its crash."""

    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._child = launch.launch(self._log)
        self.pid = self._child.pid
        self._killed = False

    def send(self, message: object) -> None:
        """A worker's death shows at the next `receive`."""
        assert self._child.stdin
        with contextlib.suppress(OSError, ValueError):
            self._child.stdin.write(pickle.dumps(message, protocol=5))
            self._child.stdin.flush()

    def receive(self) -> Any:
        """The next message, or None once the worker is dead."""
        assert self._child.stdout
        try:
            return pickle.load(self._child.stdout)
        except EOFError, OSError, ValueError, pickle.UnpicklingError:
            return None

    def has_exited(self) -> bool:
        return self._child.poll() is not None

    def dump_stack(self) -> None:
        """Have the worker log where it is, on systems with a signal for that."""
        if hasattr(signal, "SIGUSR1"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGUSR1)
            time.sleep(0.1)

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            guardian.kill_group(self.pid)

    def post_mortem(self) -> tuple[int, str]:
        """The exit code, and the end of the crash log."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(timeout=2)
        self.kill()
        self._log.seek(0)
        return self._child.wait(), self._log.read().decode(errors="replace")[-MAX_LOG:]

    def close(self) -> None:
        self._child.wait()
        for stream in (self._child.stdin, self._child.stdout, self._log):
            assert stream
            with contextlib.suppress(OSError):
                stream.close()
