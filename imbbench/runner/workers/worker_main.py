"""The worker process: answers requests on its standard input until that closes."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from typing import BinaryIO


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
        sys.path[:] = pickle.load(requests)
        _serve(requests, send)
    except EOFError:
        pass
    except Exception:
        sys.stderr = crash_log
        raise


def _serve(requests: BinaryIO, send: Callable[[object], None]) -> None:
    gc.disable()
    from imbbench.runner.evaluation.evaluate import evaluate
    from imbbench.runner.evaluation.state import WorkerState
    from imbbench.runner.evaluation.task import Done, Trial
    from imbbench.runner.evaluation.trial import objection

    # The libraries' objects live for good; collections need not walk them again and again.
    gc.freeze()
    gc.enable()
    state = WorkerState(pickle.load(requests), send)
    while True:
        request = pickle.load(requests)
        if isinstance(request, Trial):
            send(Done(objection(request.step, state)))
            continue
        for outcome in evaluate(request, state):
            send(outcome)
        send(Done())


if __name__ == "__main__":
    main()
