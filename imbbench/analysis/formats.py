"""Paragraphs and tables as terminal text, Markdown, HTML or LaTeX. Names stay text in each."""

import re
from collections.abc import Sequence
from html import escape
from textwrap import fill, indent

from imbbench.analysis.blocks import Block, Cell, Code, Grid, Line, Styled, one_line
from imbbench.analysis.latex import latex

__all__ = ["Block", "Code", "Grid", "html", "latex", "markdown", "text"]


def text(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Grid):
            parts.append(_text_grid(block))
        else:
            parts.append(block.text if isinstance(block, Code) else _wrapped(block))
    return "\n\n".join(parts)


def markdown(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Grid):
            rows = block.rows(_markdown_cell)
            rows.insert(1, block.alignments(":--", "--:"))
            table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
            parts += [f"**{_markdown_cell(block.title)}**", table, _markdown_cell(block.footer)]
        elif isinstance(block, Code):
            parts.append(indent(block.text, "    "))
        else:
            parts.append(_markdown_cell(block))
    return "\n\n".join(filter(None, parts))


def html(blocks: Sequence[Block]) -> str:
    """A fragment for a notebook, which its MathJax is told to leave alone."""
    parts = []
    for block in blocks:
        if isinstance(block, Grid):
            parts.append(_html_grid(block))
        elif isinstance(block, Code):
            parts.append(f"<pre>{escape(block.text)}</pre>")
        else:
            parts.append(f"<p>{escape(block)}</p>")
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _wrapped(paragraph: str) -> str:
    if isinstance(paragraph, Line):
        return one_line(paragraph)
    return fill(one_line(paragraph), 100, break_long_words=False, break_on_hyphens=False)


def _text_grid(grid: Grid) -> str:
    rows = grid.rows(lambda cell: one_line(str(cell)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    shapes = [
        f"{side}{width}" for side, width in zip(grid.alignments("<", ">"), widths, strict=True)
    ]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["  ".join(map(format, row, shapes, strict=False)).rstrip() for row in rows]
    return "\n".join(filter(None, [_wrapped(grid.title), *lines, _wrapped(grid.footer)]))


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Styled):
        return f"{'**' * cell.bold}{_markdown_cell(cell.text)}{'**' * cell.bold}{cell.marks}"
    # An underscore between letters starts no emphasis, and most names have one.
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(cell))


def _html_grid(grid: Grid) -> str:
    def row(cells: Sequence[Cell], tag: str) -> str:
        line = ""
        for cell, side in zip(cells, grid.alignments("left", "right"), strict=True):
            bold = "; font-weight: bold" * (isinstance(cell, Styled) and cell.bold)
            line += f'<{tag} style="text-align: {side}{bold}">{escape(str(cell))}</{tag}>'
        return f"<tr>{line}</tr>"

    header, *body = grid.rows(lambda cell: cell)
    return (
        f"<table><caption>{escape(grid.title)}</caption><thead>{row(header, 'th')}</thead>"
        f"<tbody>{''.join(row(cells, 'td') for cells in body)}</tbody></table>"
    ) + f"<p>{escape(grid.footer)}</p>" * bool(grid.footer)
