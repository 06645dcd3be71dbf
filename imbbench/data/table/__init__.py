"""Users' own tables, from a file or a DataFrame. Importing this does not import pandas."""

from pathlib import Path
from typing import TYPE_CHECKING

from imbbench.data.table.options import TableOptions

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.data.dataset import Dataset

__all__ = ["TableOptions", "load_table"]


def load_table(
    source: Path | str | pd.DataFrame,
    options: TableOptions | None = None,
    name: str | None = None,
) -> Dataset:
    """Read a table as a data set, whose `report` says what was understood and left out."""
    from imbbench.data.table.assemble import load

    return load(source, options or TableOptions(), name)
