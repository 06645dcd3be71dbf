"""Compiles the kernels with numba on first use, and caches them where that is possible."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.extending import register_jitable

_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:12]

# Nothing calls these from C, and the wrapper for that would be a second copy to compile.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any], variant: str = "", **options: Any) -> Any:
    """The function, compiled for calls from Python. By default it cannot allocate arrays.

    numba renews a cache only when the function's own file changes, and it names the cache after
    the function. So the name gets a hash of every file here, which covers the helpers too.

    Args:
        variant: Tells apart the closures of one function, which then share no cache file.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{_SOURCES}"
    options = _OPTIONS | {"nogil": True, "_nrt": False} | options
    compiled = njit(**options)(function)
    # numba raises if it can write to no folder. Each process then compiles for itself.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def helper[F: Callable[..., Any]](function: F, **options: Any) -> F:
    """The function, made callable from kernels, which inline it."""
    return register_jitable(**_OPTIONS | {"forceinline": True} | options)(function)
