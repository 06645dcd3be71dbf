"""OpenML's data sets and suites, by number, through its read API."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from imbbench.catalogue.download import RemoteFile, Unavailable, fetch, fetch_parsed
from imbbench.catalogue.labelled import labelled
from imbbench.data.dataset import Dataset
from imbbench.data.table.formats.arff import read_arff
from imbbench.data.table.raw import MAX_ARFF_BYTES
from imbbench.errors import InputError

SITE = "https://www.openml.org"
CITATION = (
    "Vanschoren, van Rijn, Bischl and Torgo (2014). OpenML: networked science in machine "
    "learning. SIGKDD Explorations 15(2)."
)
# Numbers with more distinct values than this are measurements, not classes.
MAX_NUMBERED_CLASSES = 20
_DATABASE_BUSY = "107"


@dataclass(frozen=True)
class Description:
    """What OpenML says of a data set.

    Attributes:
        target: The label's column. It may be empty, or several names joined by commas.
        left_out: The columns that it marks as ignored or as the row's id.
    """

    name: str
    version: str
    status: str
    licence: str
    url: str
    md5: str
    target: str
    left_out: tuple[str, ...]


def describe(number: int) -> Description:
    return _ask(f"data/{number}", f"{number}.json", f"data set {number}", _description)


def suite_members(number: int) -> list[int]:
    """The numbers of the data sets in a suite, which the API calls a study."""
    members = _ask(f"study/{number}", f"suite-{number}.json", f"suite {number}", _members)
    if not members:
        raise InputError(f"OpenML's suite {number} has no data sets")
    return members


def load(name: str, number: int) -> Dataset:
    """The set with its default target, less its ignored and row-id columns and unlabelled rows."""
    described = describe(number)
    target = described.target
    remedy = f"download {described.url} and give it as --data, with a --target"
    if not target:
        raise InputError(f"{name} has no default target on OpenML; {remedy}")
    table = _table(name, number, described)
    if target not in table:
        fault = "several targets" if "," in target else "a target that its file lacks"
        raise InputError(f"{name} has {fault} on OpenML ({target}); {remedy}")
    table = table.drop(columns=list(set(described.left_out) - {target}), errors="ignore")
    if (
        table[target].dtype.kind == "f"
        and (count := table[target].nunique()) > MAX_NUMBERED_CLASSES
    ):
        raise InputError(
            f"{name} is no classification task: its target {target} is a number "
            f"with {count:,} distinct values"
        )
    rows = np.flatnonzero(table[target].notna())
    if len(rows) == len(table):
        return labelled(name, table, target)
    return labelled(name, table.iloc[rows].reset_index(drop=True), target, rows=rows)


def _table(name: str, number: int, described: Description) -> pd.DataFrame:
    url = described.url
    if server := _other_server():
        # Descriptions name OpenML's own hosts, which must then not be asked.
        url = server + urlsplit(url).path
    path = fetch(RemoteFile(f"openml/{number}.arff", url, md5=described.md5))
    if path.stat().st_size > MAX_ARFF_BYTES:
        raise Unavailable(f"{name} is over the limit of {MAX_ARFF_BYTES // 10**6} MB for ARFF")
    try:
        table = read_arff(path.read_text(encoding="utf-8", errors="replace"))
    except InputError as error:
        raise Unavailable(f"cannot read {name} from {path}: {error}") from error
    for column, values in table.drop(columns=described.target, errors="ignore").items():
        if values.dtype.kind == "M":
            table[column] = (values - pd.Timestamp(0, tz=values.dt.tz)).dt.total_seconds()
        elif pd.api.types.is_string_dtype(values.dtype):
            # Tables uploaded from data frames often declare a column of numbers as strings.
            numbers = pd.to_numeric(values, errors="coerce")
            if numbers.count() == values.count():
                table[column] = numbers
    return table


def _other_server() -> str:
    return os.environ.get("IMBBENCH_OPENML_URL", "").rstrip("/")


def _ask[Reply](path: str, file: str, what: str, read: Callable[[Any], Reply]) -> Reply:
    def parse(copy: Path) -> Reply:
        try:
            return read(json.loads(copy.read_bytes()))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(
                f"is not OpenML's description of a {what.rpartition(' ')[0]}"
            ) from error

    url = f"{_other_server() or SITE}/api/v1/json/{path}"
    remote = RemoteFile(f"openml/{file}", url, says_busy=partial(_says_busy, what))
    return fetch_parsed(remote, parse)


def _says_busy(what: str, body: bytes) -> bool:
    """OpenML answers every error with status 412, and gives its own code in the body."""
    try:
        error = json.loads(body)["error"]
        code, message = str(error["code"]), " ".join(str(error["message"]).split())
    except ValueError, LookupError, TypeError:
        return False
    if code != _DATABASE_BUSY:
        raise InputError(f"OpenML does not give its {what}: {message} (error {code})")
    return True


def _description(reply: Any) -> Description:
    facts = reply["data_set_description"]
    marked = [*_listed(facts.get("ignore_attribute")), *_listed(facts.get("row_id_attribute"))]
    # Older descriptions give several columns as one text, with commas and quotes.
    parts = [part.strip(" '\"") for text in marked for part in text.split(",")]
    return Description(
        name=facts["name"],
        version=facts.get("version", "1"),
        status=facts.get("status", "active"),
        licence=facts.get("licence") or "not stated",
        url=facts["url"],
        md5=facts["md5_checksum"].lower(),
        target=facts.get("default_target_attribute") or "",
        left_out=tuple(dict.fromkeys([*marked, *parts])),
    )


def _members(reply: Any) -> list[int]:
    numbers = _listed(reply["study"].get("data", {}).get("data_id"))
    return list(dict.fromkeys(map(int, numbers)))


def _listed(value: Any) -> list[str]:
    """The API gives one item bare, and several as a list."""
    return value if isinstance(value, list) else [value] if value else []
