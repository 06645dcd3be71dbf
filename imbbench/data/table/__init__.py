"""Users' own tables, from a file or a DataFrame. Importing this does not import pandas.

`formats` gives raw cells, `inference` learns a `TableSchema` from them, and the schema turns
them, or those of any later file, into features and labels.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imbbench.data.table.options import TableOptions

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.data.dataset import Dataset
    from imbbench.data.table.schema import Chunk, TableSchema
    from imbbench.data.table.scores import read_scores_table

__all__ = ["Chunk", "TableOptions", "TableSchema", "load_table", "read_scores_table"]

_MODULES = {"Chunk": "schema", "TableSchema": "schema", "read_scores_table": "scores"}


def load_table(
    source: Path | str | pd.DataFrame, options: TableOptions | None = None, name: str | None = None
) -> Dataset:
    """Read a file or a DataFrame as a data set, whose `report` says what was understood."""
    from imbbench.data.table.inference import load

    return load(source, options or TableOptions(), name)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
