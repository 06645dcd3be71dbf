"""Packs a folder's current results for publishing: the same store, without scores, compressed."""

import lzma
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from imbbench.store import schema
from imbbench.store.reader import history, store_file
from imbbench.store.records import RunRecord, current_cells
from imbbench.store.schema import CONSTANT


def pack(folder: Path, run: int | None = None) -> bytes:
    """With `run`, only what that run asked for."""
    records = [record for record in history(folder) if run in (None, record.info.number)]
    cells = current_cells(records)
    kept = [r for r in records if any(r is x for row in cells.values() for x in row.values())]
    wanted = [
        (fold, pipeline)
        for dataset, by_spec in cells.items()
        for fold in next(iter(by_spec.values())).fold_ids[dataset]
        for pipeline in (CONSTANT, *(r.pipeline_ids[spec] for spec, r in by_spec.items()))
    ]
    with closing(sqlite3.connect(":memory:")) as bundle, TemporaryDirectory() as scratch:
        bundle.executescript(schema.SCHEMA)
        bundle.execute("ATTACH ? AS source", (str(store_file(folder).resolve()),))
        bundle.execute("CREATE TEMP TABLE wanted (fold, pipeline)")
        bundle.executemany("INSERT INTO wanted VALUES (?, ?)", sorted(wanted))
        bundle.executemany(
            "INSERT INTO main.runs VALUES (?, ?)",
            ((number, _portable(record, number)) for number, record in enumerate(kept, 1)),
        )
        # Rows, labels and amounts are the user's data, and tracebacks name their folders.
        bundle.executescript(
            """
            INSERT INTO main.folds SELECT id, key, repeat, fold, seed, train_rows, train_positives,
                test_rows, constant, NULL, NULL, NULL, NULL
                FROM source.folds WHERE id IN (SELECT fold FROM wanted);
            INSERT INTO main.pipelines SELECT * FROM source.pipelines
                WHERE id IN (SELECT pipeline FROM wanted);
            INSERT INTO main.results SELECT r.* FROM wanted JOIN source.results r
                USING (fold, pipeline);
            INSERT INTO main.derived SELECT d.* FROM source.derived d JOIN wanted
                USING (fold, pipeline);
            """
        )
        packed = Path(scratch, schema.FILE_NAME)
        bundle.execute("VACUUM main INTO ?", (str(packed),))
        return lzma.compress(packed.read_bytes())


def _portable(record: RunRecord, number: int) -> str:
    command = record.info.command.partition(" --out ")[0]
    info = replace(record.info, number=number, command=command, options={})
    methods = [replace(m, plugin_file=Path(m.plugin_file).name) for m in record.methods]
    return replace(record, info=info, methods=methods).to_json()
