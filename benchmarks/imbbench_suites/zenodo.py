"""The 27 sets of imbalanced-learn's benchmark, which Zenodo serves as one archive."""

import gzip
import tarfile
import zlib
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench import Dataset
from imbbench.catalogue.download import Damaged, RemoteFile, Unavailable, fetch_parsed, zip_members
from imbbench.catalogue.labelled import labelled, numbered

_ARCHIVE = "benchmark-imbalanced-learn.tar.gz"
_URL = f"https://zenodo.org/record/61452/files/{_ARCHIVE}"


def load(name: str, number: int, shape: tuple[int, int]) -> Dataset:
    """No hash is published, so each set is held to its published shape."""
    member = f"x{number}data.npz"
    unpacked = partial(_table, shape=shape)
    packed = partial(_packed_table, member=member, shape=shape)
    try:
        # This is the layout that imbalanced-learn's own cache has.
        table = fetch_parsed(RemoteFile(f"zenodo/{member}", _URL, packed=True), unpacked)
    except Damaged:
        raise
    except Unavailable:
        table = fetch_parsed(RemoteFile(_ARCHIVE, _URL), packed)
    return labelled(name, table, "label", 1)


def _packed_table(archive: Path, member: str, shape: tuple[int, int]) -> pd.DataFrame:
    try:
        with tarfile.open(fileobj=BytesIO(gzip.decompress(archive.read_bytes()))) as opened:
            for entry in opened:
                if Path(entry.name).name == member and (file := opened.extractfile(entry)):
                    return _table(BytesIO(file.read()), shape)
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ValueError("is not a whole tar.gz file") from error
    raise ValueError(f"does not hold {member}")


def _table(file: Path | BytesIO, shape: tuple[int, int]) -> pd.DataFrame:
    members = zip_members(file)
    if not {"data.npy", "label.npy"} <= members.keys():
        raise ValueError("does not hold the arrays data and label")
    X, labels = (np.load(BytesIO(members[key])) for key in ("data.npy", "label.npy"))
    if X.shape != shape:
        raise ValueError(f"holds a table of shape {X.shape}, not {shape}")
    return numbered(X, labels.astype(np.int64))
