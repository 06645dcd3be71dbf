"""What all figures share: one column's width, greys that survive printing, and their files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from imbbench.errors import InputError

#: One of a paper's two columns, in inches. Figures are drawn at their printed size.
COLUMN = 3.3
FONT_SIZE = 8

# No date in the file, so that the same results give the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
    ".png": {},
}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "imbbench",
    "pdf.fonttype": 42,
    "font.size": FONT_SIZE,
    "axes.titlesize": FONT_SIZE,
    "axes.linewidth": 0.6,
}
# Agg refuses a picture with more pixels on a side than 2**16.
_MOST_PIXELS = 16_000


def check_file(path: Path) -> None:
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"a figure's file must end in .svg, .pdf or .png: {path}")


def make_figure(draw: Callable[[], Figure], path: Path | str | None) -> Figure:
    """Draw a figure in the common style, and write it in the format that its suffix names."""
    with rc_context(_STYLE):
        if path is None:
            return draw()
        check_file(path := Path(path))
        figure = draw()
        dpi = min(300, _MOST_PIXELS / max(figure.get_size_inches()))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(path, dpi=dpi, metadata=_METADATA[path.suffix.lower()])
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error
        return figure
