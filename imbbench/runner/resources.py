"""The cores and memory that a run may use."""

import ctypes
import os
import platform
from collections.abc import Iterator
from pathlib import Path

import joblib
import psutil

WORKER_BYTES = 300 * 2**20
# The fold, its preprocessed form, an oversampled copy of twice the size, and a model's own.
TABLE_COPIES = 6
_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def cores(asked: int | None) -> int:
    """Counts a container's quota and a batch job's share, not the whole host."""
    return asked if asked and asked > 0 else int(joblib.cpu_count())


def workers_in_memory(cells: int) -> int:
    """How many workers fit at once on a table of so many cells."""
    return max(1, available_bytes() // (WORKER_BYTES + TABLE_COPIES * 8 * cells))


def return_freed_memory() -> None:
    """glibc keeps the space of a dropped table's columns, which other workers may need."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def available_bytes() -> int:
    limits = [psutil.virtual_memory().available, *_cgroup_limits()]
    if (megabytes := os.environ.get("SLURM_MEM_PER_NODE", "0")).isdigit() and int(megabytes):
        limits.append(int(megabytes) * 2**20)
    return int(min(limits))


def _cgroup_limits() -> Iterator[int]:
    """The memory limits of this process's cgroup and of each above it, in version 1 or 2."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.is_file() else ():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        own = Path(path.lstrip("/"))
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for file in (_CGROUPS / controllers / group / name for group in (own, *own.parents)):
            if os.access(file, os.R_OK) and (limit := file.read_text().strip()).isdigit():
                yield int(limit)
