"""How soon the light commands answer, beside `import sklearn.ensemble`, and the first run."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from benchmarks.speed import processes
from benchmarks.speed.measure import report


def seconds(*arguments: str) -> float:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return median(times)


def main() -> None:
    peer = seconds("-c", "import sklearn.ensemble")
    for command in ("--help", "list"):
        report(f"imbbench {command}", seconds("-m", "imbbench", command), peer, 3)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        for state, target in (("first", 12), ("warm", 5)):
            usage = processes.imbbench("run", "--out", f"{folder}/{state}")
            print(f"quick, {state} run: {usage.seconds:.1f} s  target under {target} s")
        usage = processes.imbbench("leaderboard", "--site", f"{folder}/site")
        print(f"the published site: {usage.seconds:.1f} s  target under 8 s")


if __name__ == "__main__":
    main()
