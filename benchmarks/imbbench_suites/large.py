"""The sets that are downloaded one by one: card fraud, smtp, water quality and bank marketing."""

from hashlib import sha256
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from imbbench import Dataset
from imbbench.catalogue.download import RemoteFile, fetch, fetch_parsed, zip_members
from imbbench.catalogue.labelled import labelled, numbered

_CREDITCARD = RemoteFile(
    "creditcard.csv",
    "https://storage.googleapis.com/download.tensorflow.org/data/creditcard.csv",
    "76274b691b16a6c49d3f159c883398e03ccd6d1ee12d9d8ee38f4b4b98551a89",
)
_SMTP = RemoteFile(
    "34_smtp.npz",
    "https://raw.githubusercontent.com/Minqi824/ADBench/"
    "3dac8221081e190f157d78e93bfa8867f90d0965/adbench/datasets/Classical/34_smtp.npz",
    "d2569fc9bc12115419e3f5b37d19921e10e6c26e5ad1e61064cfb0fbc402dfdd",
)
_BANK_URL = "https://archive.ics.uci.edu/static/public/222/bank+marketing.zip"
_BANK_TABLE_SHA256 = "d1513ec63b385506f7cfce9f2c5caa9fe99e7ba4e8c3fa264b3aaf0f849ed32d"


def creditcard(name: str = "creditcard", distinct: bool = False) -> Dataset:
    table = _read_csv(fetch(_CREDITCARD))
    if distinct:
        table = table.drop_duplicates(ignore_index=True)
    return labelled(name, table, "Class", 1, amount="Amount")


def smtp() -> Dataset:
    """Its 30 attacks are 21 distinct rows, so copies must not straddle folds."""
    with np.load(fetch(_SMTP)) as arrays:
        table = numbered(arrays["X"], arrays["y"])
    return labelled("smtp", table, "label", 1, copies="together")


def water(name: str, record: int, file: str, digest: str) -> Dataset:
    """Readings a minute apart: a row number, the time, the sensors, and the event flag."""
    url = f"https://zenodo.org/records/{record}/files/{file}?download=1"
    table = _read_csv(fetch(RemoteFile(file, url, digest)))
    seconds = pd.to_datetime(table["Time"]).to_numpy("datetime64[s]").astype(np.float64)
    readings = table.iloc[:, table.columns.get_loc("Time") + 1 :]
    return labelled(name, readings, readings.columns[-1], True, time=seconds, dated=True)


def bank_marketing() -> Dataset:
    """Without `duration`: a call's length is known only once its outcome is."""
    content = fetch_parsed(RemoteFile("bank+marketing.zip", _BANK_URL), _bank_table)
    table = pd.read_csv(BytesIO(content), sep=";")
    return labelled("bank_marketing", table.drop(columns="duration"), "y", "yes")


def _bank_table(archive: Path) -> bytes:
    """The outer zip's bytes vary between downloads, so the table inside is pinned."""
    inner = zip_members(archive).get("bank.zip")
    table = zip_members(BytesIO(inner)).get("bank-full.csv", b"") if inner else b""
    if sha256(table).hexdigest() != _BANK_TABLE_SHA256:
        raise ValueError("does not hold the published bank-full.csv")
    return table


def _read_csv(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, engine="pyarrow")
    pa.default_memory_pool().release_unused()
    return table
