"""Starts a worker process: on Linux as a fork of one warm server, elsewhere from nothing.

The server imports the libraries once, and stays for a while to serve this process's later runs.
It never imports a method or a plugin, so each run reads those afresh.
"""

import atexit
import contextlib
import os
import pickle
import select
import socket
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from typing import IO, Any, Protocol

from imbbench.runner.workers import worker_main
from imbbench.runner.workers.worker_main import NUMBER

# macOS has `fork`, but its system libraries do not survive one.
FORKS = sys.platform == "linux"
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OMP_THREAD_LIMIT",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "BLIS_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMEXPR_NUM_THREADS",
        "NUMBA_NUM_THREADS",
        "LOKY_MAX_CPU_COUNT",
    ),
    "1",
)
_COMMAND = (sys.executable, "-P", worker_main.__file__)
_LOST = -9


class Child(Protocol):
    """What is used of `subprocess.Popen`."""

    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None

    def poll(self) -> int | None: ...
    def wait(self, timeout: float | None = None) -> int: ...


def warm_up() -> None:
    """Have the server import, while this process does other work."""
    if FORKS:
        _server.ensure()


def launch(log: IO[bytes]) -> Child:
    """A worker in a session of its own, which keeps Ctrl-C from it and gathers its children."""
    child = (_server.fork(log) if FORKS else None) or _popen(stdout=subprocess.PIPE, stderr=log)
    assert child.stdin
    with contextlib.suppress(OSError):
        child.stdin.write(pickle.dumps((sys.path, Path.cwd(), _environment())))
        child.stdin.flush()
    return child


def _environment() -> dict[str, str]:
    # A fixed hash seed makes a plugin that walks a set of names repeatable.
    return {**os.environ, **ONE_THREAD, "PYTHONHASHSEED": "0"}


def _popen(*arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*_COMMAND, *arguments],
        stdin=subprocess.PIPE,
        env=_environment(),
        start_new_session=True,
        **streams,
    )


class _Fork:
    """A worker that the server forked. Its number and then its exit code come through `status`."""

    def __init__(self, stdin: int, stdout: int, status: int) -> None:
        self.stdin: IO[bytes] | None = os.fdopen(stdin, "wb")
        self.stdout: IO[bytes] | None = os.fdopen(stdout, "rb")
        self._status = os.fdopen(status, "rb", buffering=0)
        self._lock = threading.Lock()
        self._code: int | None = None
        self.pid = self._read()

    def poll(self) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self._code

    def wait(self, timeout: float | None = None) -> int:
        with self._lock:
            if self._code is None:
                ready = select.poll()
                ready.register(self._status)
                if not ready.poll(None if timeout is None else 1000 * timeout):
                    raise subprocess.TimeoutExpired("worker", timeout or 0)
                self._code = self._read()
                self._status.close()
            return self._code

    def _read(self) -> int:
        data = self._status.read(NUMBER.size)
        return int(NUMBER.unpack(data)[0]) if data else _LOST


class _Server:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._installed_at = 0
        atexit.register(self.stop)

    def ensure(self) -> socket.socket:
        with self._lock:
            # An install or an upgrade since it started may have changed what it imported.
            installed_at = Path(sysconfig.get_path("platlib")).stat().st_mtime_ns
            if (
                self._running
                and self._running[0].poll() is None
                and installed_at == self._installed_at
            ):
                return self._running[1]
            self.stop()
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                nowhere = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                process = _popen(str(theirs.fileno()), pass_fds=[theirs.fileno()], **nowhere)
            assert process.stdin
            with contextlib.suppress(OSError), process.stdin:
                process.stdin.write(pickle.dumps(sys.path))
            self._running, self._installed_at = (process, ours), installed_at
            return ours

    def fork(self, log: IO[bytes]) -> _Fork | None:
        """None if the server has died. A fresh process then shows why, or does the work."""
        requests, replies, status = os.pipe(), os.pipe(), os.pipe()
        theirs = [requests[0], replies[1], status[1]]
        with self._lock, contextlib.suppress(OSError):
            socket.send_fds(self.ensure(), [b"."], [*theirs, log.fileno()])
        for descriptor in theirs:
            os.close(descriptor)
        child = _Fork(requests[1], replies[0], status[0])
        return child if child.pid > 0 else None

    def stop(self) -> None:
        if self._running:
            process, channel = self._running
            self._running = None
            channel.close()
            process.kill()
            process.wait()


_server = _Server()
if FORKS:
    # A fork of this process must neither share its server nor stop it.
    os.register_at_fork(after_in_child=_server.__init__)  # type: ignore[misc]
