"""Resolves the options to columns, and guesses the label's where they name none."""

from dataclasses import dataclass

from imbbench.data.table.names import find_column
from imbbench.data.table.options import TableOptions
from imbbench.data.table.raw import RawTable, is_plain
from imbbench.errors import InputError

LABEL_NAMES = ("class", "label", "target", "outcome", "y")


@dataclass(frozen=True)
class Roles:
    """The columns that the options name, as the table spells them."""

    target: str
    group: str | None
    time: str | None
    amount: str | None
    baseline: str | None
    drop: frozenset[str]
    categorical: frozenset[str]
    keep: frozenset[str]


def assign_roles(table: RawTable, options: TableOptions) -> Roles:
    def one(wanted: str | None, flag: str) -> str | None:
        if wanted is None:
            return None
        name = find_column(wanted, table.columns, flag)
        if not is_plain(table.columns[name]):
            raise InputError(f"{flag}: column {name!r} holds lists, records or bytes")
        return name

    def several(wanted: tuple[str, ...], flag: str) -> frozenset[str]:
        names: list[str] = []
        for text in wanted:
            names += [text] if text in table.columns else filter(None, text.split(","))
        return frozenset(find_column(name, table.columns, flag) for name in names)

    group, time = one(options.group, "--group"), one(options.time, "--time")
    amount = one(options.amount, "--amount")
    baseline = one(options.baseline_column, "--baseline-column")
    drop = several(options.drop, "--drop")
    categorical = several(options.categorical, "--categorical")
    no_features = {group, time, baseline} | drop
    target = one(options.target, "--target") or _likely_target(table, no_features | {amount})
    if target in no_features | {amount}:
        raise InputError(f"column {target!r} holds the label, so no other option may name it")
    if amount is not None and amount in no_features | categorical:
        raise InputError(f"--amount: column {amount!r} must stay a numeric feature")
    keep = several(options.keep, "--keep")
    return Roles(target, group, time, amount, baseline, drop, categorical, keep)


def _likely_target(table: RawTable, taken: set[str | None]) -> str:
    """The declared label, or else the only column with a label's usual name, or else the last."""
    free = [
        name
        for name, cells in table.columns.items()
        if name not in taken and cells.null_count < len(cells) and is_plain(cells)
    ]
    if not free:
        raise InputError("no column is left to hold the label")
    if table.target is not None and table.target in free:
        return table.target
    usual = [name for name in free if name.lower() in LABEL_NAMES]
    return usual[0] if len(usual) == 1 else free[-1]
