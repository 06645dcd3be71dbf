"""What a user may say about a table of their own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableOptions:
    """How to read a table. Columns go by name; without a header they are named 1, 2, 3, ...

    Attributes:
        target: The label column. By default, the one that the file declares or that has a name
            such as "class" or "label", or else the last.
        positive: The labels of the positive class, or a comparison such as ">0". By default, the
            rarer of two labels; with more than two, each label is a class.
        drop: Columns to leave out.
        categorical: Columns to treat as categories, whatever they look like.
        group: Rows that share this column's value share a fold.
        time: Folds go forward in this column's order.
        amount: The feature that holds the cost of missing each positive.
        header: Whether the file's first row names the columns.
        keep: Columns that are features although they look like identifiers.
        allow_synthetic: Whether to accept a table with rows that SMOTE or its like made.
        baseline_column: The scores of a model already in use. They are ranked, and no feature.

    One text may stand for a tuple:

    >>> TableOptions(target="defects", positive=">0").positive
    ('>0',)
    """

    target: str | None = None
    positive: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None
    amount: str | None = None
    header: bool = True
    keep: tuple[str, ...] = ()
    allow_synthetic: bool = False
    baseline_column: str | None = None

    def __post_init__(self) -> None:
        for name in ("positive", "drop", "categorical", "keep"):
            given = getattr(self, name)
            if not isinstance(given, tuple | list | set):
                given = () if given is None else (given,)
            object.__setattr__(self, name, tuple(map(str, given)))
