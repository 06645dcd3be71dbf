"""A table for a paper in each format, and the table of data sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from imbbench.analysis import formats
from imbbench.analysis.blocks import Grid
from imbbench.errors import unknown
from imbbench.store.results import DatasetInfo

_WRITERS = {"latex": formats.latex, "markdown": formats.markdown}


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A table as it is printed, and as `frame`, its unrounded values, which CSV gives.

    >>> grid = Grid("Sets", {"name": ["a&b"]}, left=("name",))
    >>> print(Table(grid, pd.DataFrame()).render("markdown").splitlines()[-1])
    | a\\&b |
    """

    grid: Grid
    frame: pd.DataFrame

    def render(self, format: str = "latex") -> str:
        """The table as "latex", "markdown" or "csv"."""
        if format == "csv":
            frame = self.frame.reset_index().map(_plain_text).rename(columns=_plain_text)
            return frame.to_csv(index=False, lineterminator="\n").removesuffix("\n")
        if format not in _WRITERS:
            raise unknown("format", format, [*_WRITERS, "csv"])
        return _WRITERS[format]([self.grid])

    def __repr__(self) -> str:
        return formats.text([self.grid])

    def _repr_html_(self) -> str:
        return formats.html([self.grid])


def _plain_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def datasets_table(infos: Sequence[DatasetInfo]) -> Table:
    """Rows, columns and imbalance. A column that says the same of every set is left out."""
    frame = pd.DataFrame(
        {
            "family": [info.family for info in infos],
            "rows": [info.rows for info in infos],
            "columns": [info.features for info in infos],
            "categorical": [info.categorical for info in infos],
            "classes": [len(info.classes) or 2 for info in infos],
            "minority": [min(info.positives, info.rows - info.positives) for info in infos],
            "ratio": [info.imbalance_ratio for info in infos],
        },
        index=pd.Index([info.name for info in infos], name="dataset"),
    )
    plain = {
        "family": frame["family"].is_unique,
        "categorical": not frame["categorical"].any(),
        "classes": (frame["classes"] == 2).all(),
    }
    frame = frame.drop(columns=[name for name, is_plain in plain.items() if is_plain])
    shapes = {"family": "", "ratio": ",.2f"}
    cells = {name: [format(cell, shapes.get(name, ",")) for cell in frame[name]] for name in frame}
    grid = Grid(
        "The data sets",
        {"data set": list(frame.index), **cells},
        left=("data set", "family"),
        footer="The ratio is the largest class's rows for each row of the smallest, the minority.",
        label="datasets",
    )
    return Table(grid, frame)
