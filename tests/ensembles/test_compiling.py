"""The kernels' cache: never stale, and never required."""

import shutil
from pathlib import Path
from runpy import run_path

import numpy as np
from numba.core import caching

from imbbench_methods.kernels import compiling


def double():
    def in_place(values):
        values[0] *= 2

    return in_place


def test_a_change_to_any_kernel_file_renews_the_cache(tmp_path):
    def cache_name():
        compiled = run_path(shutil.copy(compiling.__file__, tmp_path))["kernel"](double())
        return compiled._cache._impl.filename_base

    Path(tmp_path, "helpers.py").write_text("LIMIT = 1", encoding="utf-8")
    first = cache_name()
    assert cache_name() == first
    Path(tmp_path, "helpers.py").write_text("LIMIT = 2", encoding="utf-8")
    assert cache_name() != first


def test_a_kernel_runs_where_no_folder_is_writable(monkeypatch):
    def read_only(self):
        raise PermissionError("read-only file system")

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    compiled, values = compiling.kernel(double()), np.array([21.0])
    compiled(values)
    assert values[0] == 42
    assert compiled.stats.cache_path is None
    sources = Path(compiling.__file__).parents[1].rglob("*.py")
    users = [path for path in sources if "numba" in path.read_text(encoding="utf-8")]
    assert len(users) > 10
    for path in users:
        run_path(path)
