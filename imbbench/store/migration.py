"""Brings what format 1 stored up to date. Opening a store never writes; a new run does."""

import sqlite3
from collections.abc import Sequence
from typing import Any

# Format 1 kept no roles, and only these built-in methods had one.
_ROLES = {
    "tuned_threshold": "threshold",
    "tuned": "tuning",
    "min_risk": "cost",
    "constant": "baseline",
}


def upgrade_tables(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA user_version").fetchone()[0] == 1:
        connection.executescript(
            "BEGIN; ALTER TABLE folds ADD COLUMN train_counts TEXT; PRAGMA user_version = 2; COMMIT"
        )


def upgrade_records(records: Sequence[dict[str, Any]]) -> None:
    """Complete the JSON records of format 1 in place.

    Its time folds trained on later rows too. A store that has any keeps a protocol of its own,
    so that its results share no ranking with those of forward folds.
    """
    old = [record for record in records if "time_folds" not in record["info"]["protocol"]]
    blocks = any("time block" in info["split"] for record in old for info in record["datasets"])
    for record in old:
        record["info"]["protocol"]["time_folds"] = "blocks" if blocks else "forward"
        record["info"]["roles"] = {role: name for name, role in _ROLES.items()}
        for method in record["methods"]:
            method["role"] = _ROLES.get(method["name"], "")
