"""How soon the light commands answer, beside `import sklearn.ensemble`."""

import subprocess
import sys
import time
from statistics import median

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


if __name__ == "__main__":
    main()
