"""Compares and splits the texts of specs without looking up, or importing, what they name."""

import ast
from collections.abc import Collection
from functools import cache

from imbbench.spec.steps import NONE


def respell(text: str, known: Collection[str]) -> str:
    """The known spec that differs from `text` only in spelling, or else `text` itself."""
    if text in known:
        return text
    wanted = _outline(text)
    return next((spec for spec in known if _outline(spec) == wanted), text)


@cache
def split_chain(text: str) -> tuple[str, ...]:
    """The steps of a canonical `a+b+c`, each as it is spelt there."""
    node = ast.parse(text, mode="eval").body if "+" in text else None
    if not isinstance(node, ast.BinOp):
        return (text,) if text else ()
    left, right = (ast.get_source_segment(text, part) or "" for part in (node.left, node.right))
    return *split_chain(left), right


def _outline(text: str) -> str:
    try:
        return ast.dump(_Plain().visit(ast.parse(text.strip(), mode="eval")))
    except SyntaxError, ValueError, RecursionError:
        return text


class _Plain(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        for dropped, kept in ((node.left, node.right), (node.right, node.left)):
            if isinstance(dropped, ast.Name) and dropped.id == NONE:
                return kept
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.keywords.sort(key=lambda keyword: keyword.arg or "")
        return node if node.args or node.keywords else node.func
