"""The model file: a zip of the format's version, the card, and the estimator as skops wrote it."""

import io
import sys
import zipfile
import zlib
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from imbbench.errors import InputError, first_line
from imbbench.metrics.metric import Metric
from imbbench.model.card import Card
from imbbench.model.trust import Trust
from imbbench.toolkit.fitting import estimators_in

FORMAT = 1
MAX_BYTES = 8 * 2**30
_VERSION, _CARD, _ESTIMATOR = "imbbench-model", "card.json", "estimator.skops"
_ARRAY_LIBRARIES = [f"sklearn.externals.array_api_compat.{name}" for name in ("torch", "dask")]


def write(path: Path, card: Card, estimator: Any, trust: Trust) -> None:
    """The file appears whole or not at all, and only if it will load again."""
    for part in estimators_in(estimator):
        # A metric is read only while fitting, and it holds a function.
        names = {
            k: v.name for k, v in getattr(part, "__dict__", {}).items() if isinstance(v, Metric)
        }
        for attribute, name in names.items():
            setattr(part, attribute, name)
    try:
        data = _skops().dumps(estimator)
        _restore(data, trust)
    except Exception as error:
        raise InputError(f"{card.pipeline} cannot be saved safely: {_cause(error)}") from error
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_VERSION, str(FORMAT))
            archive.writestr(_CARD, card.to_json())
            archive.writestr(_ESTIMATOR, data)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


def read_card(path: Path) -> Card:
    try:
        return Card.from_json(_member(path, _CARD))
    except InputError:
        raise
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is damaged: {first_line(error)}") from error


def read_estimator(path: Path, trust: Trust) -> Any:
    data = _member(path, _ESTIMATOR)
    try:
        return _restore(data, trust)
    except Exception as error:
        raise InputError(f"cannot load {path}: {_cause(error)}") from error


def is_model(path: Path) -> bool:
    with path.open("rb") as file:
        # The first member's name follows a header of 30 bytes, also in a file that was cut short.
        return file.read(30 + len(_VERSION))[30:] == _VERSION.encode()


def _member(path: Path, name: str) -> bytes:
    try:
        if not is_model(path):
            with path.open("rb") as file:
                is_pickle = file.read(1) == b"\x80"
            what = "a pickle, which could run code" if is_pickle else "no imbbench model"
            raise InputError(f"{path} is {what}; give a file that `imbbench fit` wrote")
        with zipfile.ZipFile(path) as archive:
            _check_size(archive)
            if (found := archive.read(_VERSION)[:20].decode()) != str(FORMAT):
                raise InputError(
                    f"{path} has format {found}, and this imbbench reads {FORMAT}: upgrade it"
                )
            return archive.read(name)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        UnicodeError,
        RuntimeError,
    ) as error:
        raise InputError(f"{path} is damaged or cut short; copy it again") from error


def _restore(data: bytes, trust: Trust) -> Any:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(archive)
    needed = _skops().get_untrusted_types(data=data)
    for name in needed:
        trust.require(name)
    return _skops().loads(data, trusted=needed)


def _skops() -> ModuleType:
    """`skops.io`, whose import walks all of scikit-learn, less the parts that take seconds."""
    hidden = [name for name in _ARRAY_LIBRARIES if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return import_module("skops.io")
    finally:
        for name in hidden:
            del sys.modules[name]


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"a model may take {MAX_BYTES // 2**30} GB")


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else first_line(error)
