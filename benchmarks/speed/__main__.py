"""`python -m benchmarks.speed [NAME [ARGUMENT...]]` runs one benchmark, or all in turn."""

import os
import subprocess
import sys

from imbbench.runner.workers.launch import ONE_THREAD

WHOLE_MACHINE = ("startup", "jobs", "harness", "scale")
# `boosting` runs only by name, as it needs a second environment.
ONE_CORE = ("isolation", "trees", "classifiers", "cleaning", "anomaly", "gan", "site")


def main() -> None:
    for name in sys.argv[1:2] or (*WHOLE_MACHINE, *ONE_CORE):
        print(f"== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.speed.{name}", *sys.argv[2:]]
        threads = {} if name in WHOLE_MACHINE else ONE_THREAD
        subprocess.run(command, env={**os.environ, **threads}, check=True)


if __name__ == "__main__":
    main()
