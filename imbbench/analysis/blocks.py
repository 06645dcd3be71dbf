"""The parts of a report, before they take a format: paragraphs, tables and code."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Styled:
    """A cell that may be bold, followed by marks such as "†"."""

    text: str
    bold: bool = False
    marks: str = ""

    def __str__(self) -> str:
        return self.text + self.marks


type Cell = str | Styled


@dataclass(frozen=True)
class Grid:
    """Formatted cells by column header. Columns not named in `left` are right-aligned.

    Attributes:
        summary_rows: How many of the last rows stand below a rule.
        most_columns: LaTeX splits the table past so many right-aligned columns; 0 never does.
        label: LaTeX labels the table `tab:` and this.
    """

    title: str
    columns: Mapping[str, Sequence[Cell]]
    left: tuple[str, ...] = ()
    footer: str = ""
    summary_rows: int = 0
    most_columns: int = 0
    label: str = ""

    def rows[T](self, write: Callable[[Cell], T]) -> list[list[T]]:
        """The header, then the body, with `write` applied to each cell."""
        cells = [list(self.columns), *zip(*self.columns.values(), strict=True)]
        return [[write(cell) for cell in row] for row in cells]

    def alignments(self, left: str, right: str) -> list[str]:
        return [left if header in self.left else right for header in self.columns]

    def only(self, rows: Sequence[int]) -> Grid:
        columns = {header: [cells[row] for row in rows] for header, cells in self.columns.items()}
        return replace(self, columns=columns)

    def bands(self) -> Iterator[Grid]:
        """Tables of at most `most_columns` right-aligned columns, each after the left ones."""
        right = [header for header in self.columns if header not in self.left]
        if not 0 < self.most_columns < len(right):
            yield self
            return
        for band in np.array_split(range(len(right)), -(-len(right) // self.most_columns)):
            headers = [*self.left, *(right[at] for at in band)]
            yield replace(self, columns={header: self.columns[header] for header in headers})


@dataclass(frozen=True)
class Code:
    """Lines to copy, which are never wrapped."""

    text: str


class Line(str):
    """A paragraph that the terminal gets on one line, so that its names and flags stay together."""


type Block = str | Grid | Code


def one_line(words: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", words)
