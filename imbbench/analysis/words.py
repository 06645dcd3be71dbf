"""Numbers and lists as a reader wants them."""

import re
from collections.abc import Sequence
from math import isnan

_PLURALS = {"family": "families"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"


def listed(names: Sequence[str], limit: int = 5) -> str:
    """Names in a row, cut short with "and 7 more" past `limit` names."""
    parts = list(names)
    if len(parts) > limit + 1:
        parts[limit:] = [f"{len(parts) - limit:,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def broken(name: str, width: int) -> list[str]:
    """Lines of about `width` characters, broken after spaces, plus signs and brackets."""
    lines = [""]
    for word in re.split(r"(?<=[ +(])", name):
        if lines[-1] and len((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


def score_text(value: float, sign: str = "") -> str:
    """Three decimals, unless they would hide the value or drown it."""
    if isnan(value):
        return "–"
    if 0 < abs(value) < 5e-4 or abs(value) >= 1e12:
        return f"{value:{sign}.1e}"
    if abs(value) >= 1000:
        return f"{value:{sign},.0f}"
    return f"{value + 0.0:{sign}.3f}"


def p_text(p: float) -> str:
    if p < 1e-16:
        return "<1e-16"
    return f"{p:.1e}" if p < 0.001 else f"{p:.4f}" if p < 0.1 else f"{p:.2f}"


def share_text(share: float) -> str:
    """A percentage that never rounds a few cases down to none."""
    if share == 0:
        return "0%"
    return "<0.1%" if share < 0.001 else f"{share:.1%}"


def seconds_text(seconds: float) -> str:
    if isnan(seconds):
        return "–"
    if seconds < 0.9995:
        return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:,.{1 if seconds < 100 else 0}f} s"
