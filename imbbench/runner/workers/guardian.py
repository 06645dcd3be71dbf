"""Cleans up after a process that was killed too hard to do it itself.

Run as a script, it reads lines of `+PID` and `-PID` until its parent's pipe closes, then kills
the workers that are still listed and removes the scratch folder. A worker cannot watch for that
itself, as it may be stuck in compiled code.
"""

import contextlib
import os
import shutil
import signal
import sys


def kill_group(pid: int) -> None:
    """Kill a worker, and where there are process groups, whatever it started."""
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(pid, signal.SIGKILL)
        else:
            os.kill(pid, signal.SIGTERM)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    workers: set[int] = set()
    for line in sys.stdin:
        (workers.add if line[0] == "+" else workers.discard)(int(line[1:]))
    for pid in workers:
        kill_group(pid)
    shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
