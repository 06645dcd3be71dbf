"""Turns the label column into classes: positive and negative, or more than two."""

import operator
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from imbbench.data.table.columns import Levels, Numbers
from imbbench.data.table.names import counted, listed, quoted
from imbbench.data.table.numbers import parse
from imbbench.data.table.raw import Cells
from imbbench.data.table.text import Text, read_text, sorted_levels
from imbbench.errors import InputError

MAX_CLASSES = 200
_MOST_FRACTIONS = 20
_COMPARISON = re.compile(r"\s*([<>]=?|!=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*")
_OPERATORS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Labels:
    """Which class each label stands for.

    Attributes:
        positive: The labels of the positive class; none if there are more than two classes.
        comparisons: Such as ">0"; a number that meets one is positive too.
        known: All the labels, sorted, where a later file may have no other.
    """

    column: str
    positive: tuple[str, ...] = ()
    comparisons: tuple[str, ...] = ()
    known: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The positive class as text, or "" if there are more than two classes."""
        return ", ".join(self.positive + self.comparisons)

    @property
    def negative(self) -> str:
        """The label of the negative class, or "other" if it has several."""
        others = [label for label in self.known if label not in self.positive]
        return others[0] if len(others) == 1 else "other"

    @property
    def classes(self) -> tuple[str, ...]:
        return () if self.name else self.known

    def read(self, cells: Cells, decimal_comma: bool) -> np.ndarray:
        """`y` for cells that all hold a label."""
        text = read_text(cells)
        labels = self.known or self.positive
        places = Levels(self.column, labels).places(text.spellings)
        if self.known and (places < 0).any():
            raise InputError(
                f"column {self.column!r} has the label {_first(text, places < 0)}, which the "
                f"first table lacked; it had {listed([quoted(label) for label in labels], 10)}"
            )
        if self.classes:
            return places[text.codes]
        chosen = np.isin(places, [labels.index(label) for label in self.positive])
        for comparison in self.comparisons:
            chosen |= _meets(comparison, text, self.column, decimal_comma)
        return chosen.astype(np.int64)[text.codes]


def learn_labels(column: str, cells: Cells, positive: tuple[str, ...], guessed: bool) -> Labels:
    """The classes that `positive` asks for; without it, the rarer of two, or one a label."""
    text = sorted_levels(read_text(cells), merge=True)
    advice = "; if another column holds the label, name it with --target" * guessed
    if len(text.spellings) < 2:
        found = f"only one class, {_counts(text)}" if len(text.spellings) else "no labels"
        raise InputError(f"column {column!r} has {found}{advice}")
    if positive:
        return _chosen(column, text, positive)
    if len(text.spellings) == 2:
        first, second = text.spellings.to_pylist()
        rarer = first if text.counts[0] < text.counts[1] else second
        return Labels(column, (rarer,), known=(first, second))
    return Labels(column, known=_classes(column, text, advice))


def check_class_sizes(labels: Labels, y: np.ndarray) -> None:
    """Cross-validation needs rows of two classes on both sides of every split."""
    if labels.classes:
        if (np.bincount(y) > 1).sum() < 2:
            raise InputError(f"column {labels.column!r} needs two classes of at least 2 rows")
        return
    for count, which in ((y.sum(), "has"), (len(y) - y.sum(), "lacks")):
        if count < 2:
            raise InputError(
                f"only {counted(count, 'row')} {which} the positive label {quoted(labels.name)}; "
                "cross-validation needs at least 2"
            )


def _classes(column: str, text: Text, advice: str) -> tuple[str, ...]:
    """Three or more labels in order, unless they are measurements or identifiers."""
    count = len(text.spellings)
    values = _numbers(text, False) if count <= MAX_CLASSES else np.zeros(0)
    is_measured = count > _MOST_FRACTIONS and (values % 1 > 0).mean() > 0.5 if len(values) else True
    if is_measured or count > len(text.codes) / 2:
        raise InputError(
            f"column {column!r} has {count:,} different values in {counted(len(text.codes), 'row')}"
            f", so this is no classification task (at most {MAX_CLASSES} classes); a comparison "
            f"such as --positive '>0' makes two classes of numbers{advice}"
        )
    order = np.arange(count) if np.isnan(values).any() else np.argsort(values, kind="stable")
    return tuple(text.spellings.take(order).to_pylist())


def _chosen(column: str, text: Text, positive: tuple[str, ...]) -> Labels:
    """A text that is itself a label, such as ">50K" or "a,b", is taken as that."""
    levels = Levels(column, tuple(text.spellings.to_pylist()))

    def find(wanted: str) -> list[int]:
        places = levels.places(read_text(pa.chunked_array([[wanted]])).spellings)
        return places[places >= 0].tolist()

    places, comparisons = [], []
    for given in positive:
        for wanted in [given] if find(given) else given.split(","):
            if found := find(wanted):
                places += found
            elif _COMPARISON.fullmatch(wanted):
                comparisons.append("".join(wanted.split()))
            else:
                raise InputError(
                    f"--positive: column {column!r} has no label {wanted!r}, but {_counts(text)}"
                )
    labels = tuple(levels.levels[place] for place in sorted(set(places)))
    known = levels.levels if len(levels.levels) == 2 and not comparisons else ()
    return Labels(column, labels, tuple(comparisons), known)


def _meets(comparison: str, text: Text, column: str, decimal_comma: bool) -> np.ndarray:
    values = _numbers(text, decimal_comma)
    if np.isnan(values).any():
        raise InputError(
            f"--positive {comparison!r} compares numbers, but column {column!r} has the label "
            f"{_first(text, np.isnan(values))}"
        )
    sign, bound = _COMPARISON.findall(comparison)[0]
    return _OPERATORS[sign](values, float(bound))


def _numbers(text: Text, decimal_comma: bool) -> np.ndarray:
    return Numbers("").values(parse(text.spellings), decimal_comma)


def _first(text: Text, chosen: np.ndarray) -> str:
    return quoted(text.spellings[int(chosen.argmax())].as_py())


def _counts(text: Text) -> str:
    order = np.argsort(-text.counts, kind="stable")
    shown = [f"{quoted(text.spellings[at].as_py())} ({text.counts[at]:,})" for at in order[:10]]
    return listed(shown) + ", …" * (len(order) > 10)
