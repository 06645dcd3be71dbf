"""Paragraphs and tables as LaTeX that fits the page, in one column or two."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from imbbench.analysis.blocks import Block, Cell, Code, Grid, Styled, one_line
from imbbench.analysis.words import broken

# A float cannot break across pages, and longtable does not work in two columns.
_LINES_ON_A_PAGE = 42
# LaTeX stops once it holds 52 floats that it has not placed.
_MOST_WAITING_FLOATS = 12
# In characters: where a header and a cell of text are wrapped, and what fits one of two columns.
_HEADER_WIDTH, _CELL_WIDTH, _NARROW = 14, 44, 66

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθκλμνξπρστυφχψω"
}
# pdfLaTeX stops at these, or cannot set them as text.
_MATH_SIGNS = {
    **_GREEK,
    **{letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"},
    **{"±": "pm", "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty"},
    **{"•": "bullet", "◦": "circ", "†": "dagger"},
}
_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # The default fonts have a straight double quote in their typewriter face alone.
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        # At the start of a row, LaTeX would read these as options of the line break before it.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        **{sign: f"$\\{name}$" for sign, name in _MATH_SIGNS.items()},
        "²": r"$^2$",
        "\N{MINUS SIGN}": "$-$",
        "–": "--",
    }
)
_SHRINK_TO_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi"
)


def latex(blocks: Sequence[Block]) -> str:
    """A fragment for a document that loads booktabs."""
    parts = ["% Needs \\usepackage{booktabs}; with graphicx too, wide tables shrink to fit"]
    floats = 0
    for block in blocks:
        if not isinstance(block, Grid):
            # Pipelines' names cannot be hyphenated, and would run into the margin.
            words = block.text if isinstance(block, Code) else block
            parts.append(rf"{{\sloppy {escape(words)}\par}}")
            continue
        for table in _floats(block):
            floats += 1
            parts += [table, *[r"\clearpage"] * (floats % _MOST_WAITING_FLOATS == 0)]
    return "\n\n".join(parts)


def escape(words: str) -> str:
    """LaTeX that prints these words as they are.

    pdfLaTeX has no font beyond the Latin script, and prints such a letter's code point instead.
    """
    # A zero-width space stands in for "{}" between signs that TeX would join into another.
    words = re.sub(r"(?<=([-',]))(?=\1)", "\u200b", one_line(words)).translate(_ESCAPES)
    words = re.sub(r"(?<!\S)-(?=\d)", "$-$", words).replace("\u200b", "{}")
    return re.sub(
        r"[^\x00-\u017f—‘’“”…€]",
        lambda sign: rf"{{\ifdefined\Umathchar {sign[0]}\else U+{ord(sign[0]):04X}\fi}}",
        words,
    )


def _floats(grid: Grid) -> Iterator[str]:
    """The table, in as many parts as it takes. They share one number."""
    first = True
    for part in grid.bands():
        header, *body = part.rows(lambda cell: cell)
        rows = [[_lines(cell, _CELL_WIDTH) for cell in row] for row in body]
        heads = [_lines(cell, _HEADER_WIDTH) for cell in header]
        widths = [
            max(len(line) for cell in cells for line in cell)
            for cells in zip(heads, *rows, strict=True)
        ]
        environment = "table*" if sum(widths) + 2 * len(widths) > _NARROW else "table"
        sides = part.alignments("l", "r")
        for page in _pages([max(map(len, row)) for row in rows], part.summary_rows):
            caption = f"{grid.title.rstrip('.')}. {grid.footer}" if first else "Continued."
            lines = [
                rf"\begin{{{environment}}}",
                r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                *[r"\addtocounter{table}{-1}"] * (not first),
                rf"\caption{'' if first else '[]'}{{{escape(caption.strip())}}}",
                *[rf"\label{{tab:{grid.label}}}"] * (first and bool(grid.label)),
                rf"\smallskip\sbox0{{\begin{{tabular}}{{{''.join(sides)}}}",
                *(r"\toprule", _row(header, heads, sides, "b"), r"\midrule"),
            ]
            for at in page:
                lines += [r"\midrule"] * (at == len(body) - part.summary_rows > 0)
                lines.append(_row(body[at], rows[at], sides, "t"))
            lines += [r"\bottomrule", r"\end{tabular}}", _SHRINK_TO_FIT, r"\usebox0"]
            yield "\n".join([*lines, rf"\end{{{environment}}}"])
            first = False


def _pages(heights: Sequence[int], summary_rows: int) -> list[list[int]]:
    """Rows dealt to pages of about equal height, with the summary rows all on the last."""
    count = -(-sum(heights) // _LINES_ON_A_PAGE)
    pages: dict[int, list[int]] = {}
    above = 0
    for row, height in enumerate(heights):
        page = count - 1 if row >= len(heights) - summary_rows else above * count // sum(heights)
        pages.setdefault(page, []).append(row)
        above += height
    return list(pages.values())


def _lines(cell: Cell, width: int) -> list[str]:
    return broken(one_line(str(cell)), width)


def _row(cells: Sequence[Cell], lines: Sequence[list[str]], sides: Sequence[str], edge: str) -> str:
    texts = []
    for cell, own, side in zip(cells, lines, sides, strict=True):
        text = r"\\".join(map(escape, own))
        if isinstance(cell, Styled):
            text = rf"\textbf{{{escape(cell.text)}}}" if cell.bold else escape(cell.text)
            # Marks hang in the margin, so that the digits stay in line.
            signs = "".join(f"\\{_MATH_SIGNS[mark]}" for mark in cell.marks)
            text += rf"\rlap{{$^{{{signs}}}$}}" * bool(signs)
        elif len(own) > 1:
            text = rf"\begin{{tabular}}[{edge}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
        texts.append(text)
    return " & ".join(texts) + r" \\"
