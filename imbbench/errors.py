"""What imbbench and its plugins raise and warn."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The user's command, spec or data cannot be used. The message is one line."""


class Adaptation(UserWarning):
    """A method changed its settings to suit the data. A run stores the text as a note."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest right ones."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower(), by_lower, n=3, cutoff=0.5)
    if nearest:
        hint = f"did you mean {' or '.join(by_lower[match] for match in nearest)}?"
    else:
        names = sorted(by_lower.values())
        hint = f"choose from {', '.join(names[:12]) or 'nothing'}{', …' * (len(names) > 12)}"
    return InputError(f"unknown {what} {name!r}; {hint}")


def first_line(error: BaseException, limit: int = 300) -> str:
    """An exception as one line, with its type."""
    text = " ".join(str(error).strip().split("\n\n")[0].split())
    line = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return line if len(line) <= limit else line[: limit - 1] + "…"
