"""The worker process, which answers requests on its standard input until that closes.

Given a socket's number, it is instead the server that forks such workers.
"""

import faulthandler
import gc
import os
import pickle
import select
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

#: A forked worker's process number, and later its exit code.
NUMBER = struct.Struct("i")
IDLE_SECONDS = 300
LULL_SECONDS = 2


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    crash_log = os.fdopen(os.dup(2), "w")
    faulthandler.enable(crash_log)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, crash_log)
    # Whatever a plugin prints or reads, it reaches neither the messages nor the terminal.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)

    def send(message: object) -> None:
        replies.write(pickle.dumps(message, protocol=5))
        replies.flush()

    try:
        sys.path[:], folder, environment = pickle.load(requests)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        _answer(requests, send)
    except EOFError:
        pass
    except Exception:
        traceback.print_exc(file=crash_log)
        crash_log.flush()
        os._exit(1)


@contextmanager
def _for_good() -> Iterator[None]:
    """The libraries' objects never die, so collections need not walk them again and again."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


@_for_good()
def _import_libraries() -> None:
    import imbbench.runner.evaluation.evaluate
    import imbbench.runner.evaluation.trial  # noqa: F401


@_for_good()
def _import_samplers() -> None:
    import imbbench.toolkit.pipeline  # noqa: F401


@_for_good()
def _ready_numba() -> None:
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()


def _answer(requests: BinaryIO, send: Callable[[object], None]) -> None:
    _import_libraries()
    from imbbench.runner.evaluation.evaluate import evaluate
    from imbbench.runner.evaluation.state import WorkerState
    from imbbench.runner.evaluation.task import Done, Trial
    from imbbench.runner.evaluation.trial import objection

    state = WorkerState(pickle.load(requests), send)
    while True:
        request = pickle.load(requests)
        if isinstance(request, Trial):
            send(Done(objection(request.step, state)))
            continue
        for outcome in evaluate(request, state):
            send(outcome)
        send(Done())


def serve(channel: socket.socket) -> None:
    """Fork a worker for each set of pipes, until the parent goes or has long asked for none."""
    sys.path[:] = pickle.load(sys.stdin.buffer)
    _import_libraries()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    channel.settimeout(IDLE_SECONDS)
    # Most workers need these too, but none should have to wait for what it does not need.
    extras, lull = [_import_samplers, _ready_numba], 0
    while True:
        while extras and not select.select([channel], [], [], lull)[0]:
            extras.pop(0)()
        if not (pipes := socket.recv_fds(channel, 1, 4)[1]):
            return
        lull = LULL_SECONDS
        if os.fork() == 0:
            try:
                channel.close()
                _keep_worker(*pipes)
            finally:
                os._exit(0)
        for descriptor in pipes:
            os.close(descriptor)


def _keep_worker(requests: int, replies: int, status: int, log: int) -> None:
    """Fork the worker and report how it ends, which only its parent can learn."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if (pid := os.fork()) == 0:
        os.setsid()
        os.write(status, NUMBER.pack(os.getpid()))
        for number, descriptor in enumerate((requests, replies, log)):
            os.dup2(descriptor, number)
        for descriptor in (requests, replies, status, log):
            os.close(descriptor)
        main()
        return
    os.close(requests)
    os.close(replies)
    os.write(status, NUMBER.pack(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        serve(socket.socket(fileno=int(sys.argv[1])))
    else:
        main()
