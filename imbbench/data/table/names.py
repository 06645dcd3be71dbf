"""Column names: making them unique, finding the one a user means, and quoting users' text."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from imbbench.errors import InputError, unknown


def unique_names(header: Iterable[object]) -> list[str]:
    """Tidy names. A blank one becomes "unnamed 3" by its position, and a repeat "age (2)"."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        first = name = _tidy(str(cell)) or f"unnamed {position}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{first} ({repeat})"
        names[name] = None
    return list(names)


def find_column(wanted: object, names: Collection[str], option: str) -> str:
    """The name itself, or the only one that differs from it just in case and punctuation."""
    name = _tidy(str(wanted))
    if name in names:
        return name
    alike = [candidate for candidate in names if _letters(candidate) == _letters(name)]
    if len(alike) == 1:
        return alike[0]
    raise InputError(f"{option}: {unknown('column', name, names)}")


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


def _tidy(name: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", name)).split())


def _letters(name: str) -> str:
    return "".join(words(name))
