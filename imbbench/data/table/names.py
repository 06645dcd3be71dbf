"""Column names: making them unique, finding the one a user means, and quoting users' text."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from imbbench.errors import InputError, unknown


def unique_names(header: Iterable[object]) -> list[str]:
    """Tidy names. A blank one becomes "unnamed 3" by its position, and a repeat "age (2)"."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        first = name = tidy(str(cell)) or f"unnamed {position}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{first} ({repeat})"
        names[name] = None
    return list(names)


def positional_names(width: int) -> list[str]:
    """The names of columns that have none: 1, 2, 3, ..."""
    return [str(position) for position in range(1, width + 1)]


def find_column(wanted: object, names: Collection[str], option: str) -> str:
    """The column that an option names, or an error with the nearest names."""
    if (name := matching_column(wanted, names)) is None:
        raise InputError(f"{option}: {unknown('column', str(wanted), names)}")
    return name


def matching_column(wanted: object, names: Collection[str]) -> str | None:
    """The name itself, or the only one that differs from it just in case and punctuation."""
    name = tidy(str(wanted))
    if name in names:
        return name
    alike = [candidate for candidate in names if letters(candidate) == letters(name)]
    return alike[0] if len(alike) == 1 else None


def words(name: str) -> list[str]:
    """The lower-case words of a name such as "customerID" or "order_no"."""
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def quoted(text: str, width: int = 40) -> str:
    return repr(text if len(text) <= width else f"{text[: width - 1]}…")


def listed(items: Sequence[str], most: int = 60) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tidy(name: str) -> str:
    """With one form of each accent, and single spaces in place of control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", name)).split())


@lru_cache(maxsize=1 << 16)
def letters(name: str) -> str:
    """What "Customer ID" and "customer_id" have in common."""
    return "".join(words(tidy(name)))
