"""What a user may say about a table of their own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableOptions:
    """How to read a table. Columns go by name; without a header they are named 1, 2, 3, ...

    Attributes:
        target: The label column. By default, the one with a name such as "class" or "label",
            or else the last.
        positive: The label of the positive class. By default, the rarer of two.
        drop: Columns to leave out.
        categorical: Columns to treat as categories, whatever they look like.
        group: Rows that share this column's value share a fold.
        time: Folds are contiguous blocks in this column's order.
        amount: The feature that holds the cost of missing each positive.
        header: Whether the file's first row names the columns.
        keep: Columns that are features although they look like identifiers.
        keep_oversampled: Whether to keep rows that an oversampler seems to have added.
    """

    target: str | None = None
    positive: str | None = None
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None
    amount: str | None = None
    header: bool = True
    keep: tuple[str, ...] = ()
    keep_oversampled: bool = False
