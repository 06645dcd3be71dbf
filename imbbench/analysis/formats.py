"""Paragraphs and tables as terminal text, Markdown or LaTeX. Names stay text in each."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import fill


@dataclass(frozen=True)
class Grid:
    """Formatted cells by column header. Columns not named in `left` are right-aligned."""

    title: str
    columns: Mapping[str, Sequence[str]]
    left: tuple[str, ...] = ()
    footer: str = ""

    def rows(self, escape: Callable[[str], str]) -> list[list[str]]:
        """The header, then the body."""
        cells = [list(self.columns), *zip(*self.columns.values(), strict=True)]
        return [[escape(cell) for cell in row] for row in cells]

    def alignments(self, left: str, right: str) -> list[str]:
        return [left if header in self.left else right for header in self.columns]


Block = str | Grid

# A LaTeX float cannot break across pages.
_ROWS_ON_A_PAGE = 45
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθκλμνξπρστφχψω"
}
# pdfLaTeX stops at these, or cannot set them as text.
_MATH_SIGNS = {
    **_GREEK,
    **{letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"},
    **{"±": "pm", "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty"},
}
_SHRINK_TO_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi"
)
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, LaTeX would read these as options of the line break before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    **{sign: f"$\\{name}$" for sign, name in _MATH_SIGNS.items()},
    "²": r"$^2$",
    "\N{MINUS SIGN}": "$-$",
    "–": "--",
}


def text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(
        text_grid(block) if isinstance(block, Grid) else wrapped(block) for block in blocks
    )


def wrapped(paragraph: str) -> str:
    return fill(_one_line(paragraph), 100, break_long_words=False, break_on_hyphens=False)


def text_grid(grid: Grid) -> str:
    rows = grid.rows(_one_line)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    shapes = [
        f"{side}{width}" for side, width in zip(grid.alignments("<", ">"), widths, strict=True)
    ]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["  ".join(map(format, row, shapes, strict=False)).rstrip() for row in rows]
    return "\n".join(filter(None, [wrapped(grid.title), *lines, wrapped(grid.footer)]))


def markdown(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append(_markdown_text(block))
            continue
        rows = block.rows(_markdown_text)
        rows.insert(1, block.alignments(":--", "--:"))
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        parts += [f"**{_markdown_text(block.title)}**", table, _markdown_text(block.footer)]
    return "\n\n".join(filter(None, parts))


def latex(blocks: Sequence[Block]) -> str:
    """A fragment for a document that loads booktabs."""
    parts = ["% Needs \\usepackage{booktabs}; with graphicx too, wide tables shrink to fit"]
    for block in blocks:
        if isinstance(block, str):
            # Pipelines' names cannot be hyphenated, and would run into the margin.
            parts.append(rf"{{\sloppy {_latex_text(block)}\par}}")
            continue
        header, *body = (" & ".join(row) + r" \\" for row in block.rows(_latex_text))
        for start in range(0, len(body), _ROWS_ON_A_PAGE):
            caption = (
                f"{block.title.rstrip('.')}{' (continued)' * bool(start)}. {block.footer}".strip()
            )
            lines = [
                r"\begin{table}",
                r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                rf"\caption{{{_latex_text(caption)}}}",
                rf"\sbox0{{\begin{{tabular}}{{{''.join(block.alignments('l', 'r'))}}}",
                *(r"\toprule", header, r"\midrule"),
                *body[start : start + _ROWS_ON_A_PAGE],
                *(r"\bottomrule", r"\end{tabular}}", _SHRINK_TO_FIT, r"\usebox0", r"\end{table}"),
            ]
            parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _one_line(words: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", words)


def _markdown_text(words: str) -> str:
    # An underscore between letters starts no emphasis, and most names have one.
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", _one_line(words))


def _latex_text(words: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", _one_line(words).translate(str.maketrans(_LATEX)))
