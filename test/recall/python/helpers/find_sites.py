"""Reads a source file on stdin and prints, as JSON, the places where it can be changed."""

from __future__ import annotations

import ast
import codecs
import json
import sys
from itertools import accumulate
from typing import Any

OPPOSITES: dict[type[ast.AST], tuple[str, str]] = {
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "+"),
    ast.Div: ("/", "*"),
    ast.FloorDiv: ("//", "*"),
    ast.Lt: ("<", ">="),
    ast.LtE: ("<=", ">"),
    ast.Gt: (">", "<="),
    ast.GtE: (">=", "<"),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
}
# Tests seldom notice a changed type or message, and each fault costs a full run.
SKIPPED_FIELDS = {"annotation", "returns", "type_params", "msg", "exc"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Sites:
    def __init__(self, source: bytes) -> None:
        self.lines = source.splitlines(keepends=True)
        self.starts = [0, *accumulate(map(width, self.lines))]
        self.utf16 = source.decode().encode("utf-16-le")
        self.found: dict[str, list[dict[str, Any]]] = {"body": [], "value": [], "entries": []}

    def visit(self, node: ast.AST, place: str) -> None:
        if is_inert(node):
            return
        if isinstance(node, FUNCTIONS):
            self.add_entry(node.body)
        self.mutate(node, place)
        for field, value in ast.iter_fields(node):
            is_body = field == "body" and isinstance(node, (*FUNCTIONS, ast.Lambda))
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in SKIPPED_FIELDS:
                    self.visit(child, "body" if is_body else place)

    def add_entry(self, body: list[ast.stmt]) -> None:
        first = next((statement for statement in body if not is_prose(statement)), None)
        if first is None:
            return
        # A decorated definition starts at its decorator's line, in its own column.
        line = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
        before = self.lines[line - 1][: first.col_offset].decode()
        separator = "\n" + before if before.isspace() else "; "
        at = self.offset(line, first.col_offset)
        self.found["entries"].append({"at": at, "separator": separator})

    def mutate(self, node: ast.AST, place: str) -> None:
        change = None
        if isinstance(node, ast.Constant):
            if isinstance(node.value, bool):
                change = *self.span(node), repr(not node.value)
            elif isinstance(node.value, (int, float)):
                change = *self.span(node), repr(node.value + 1)
            elif isinstance(node.value, str):
                change = *self.span(node), repr(node.value + "x")
        elif isinstance(node, ast.BinOp):
            change = self.swap(node.left, node.op, node.right)
        elif isinstance(node, ast.BoolOp):
            change = self.swap(node.values[0], node.op, node.values[1])
        elif isinstance(node, ast.Compare):
            change = self.swap(node.left, node.ops[0], node.comparators[0])
        elif isinstance(node, (ast.If, ast.IfExp)):
            start, end = self.span(node.test)
            change = start, end, f"not ({self.text(start, end)})"
        if change and change[2] != self.text(change[0], change[1]):
            self.found[place].append(dict(zip(("start", "end", "text"), change)))

    def swap(
        self, left: ast.expr, operator: ast.AST, right: ast.expr
    ) -> tuple[int, int, str] | None:
        old, new = OPPOSITES.get(type(operator), (None, ""))
        start = self.span(left)[1]
        between = self.text(start, self.span(right)[0])
        # Anything else between the operands is a comment, which may hold the same sign.
        if old is None or between.strip("() \t\r\n") != old:
            return None
        at = start + between.index(old)
        return at, at + len(old), new

    def span(self, node: ast.expr) -> tuple[int, int]:
        end = self.offset(node.end_lineno or 0, node.end_col_offset or 0)
        return self.offset(node.lineno, node.col_offset), end

    def offset(self, line: int, column: int) -> int:
        if line == 1 and self.lines[0].startswith(codecs.BOM_UTF8):
            column += len(codecs.BOM_UTF8)
        return self.starts[line - 1] + width(self.lines[line - 1][:column])

    def text(self, start: int, end: int) -> str:
        return self.utf16[2 * start : 2 * end].decode("utf-16-le")


def width(text: bytes) -> int:
    """`ast` counts UTF-8 bytes, and JavaScript counts UTF-16 units."""
    return len(text.decode().encode("utf-16-le")) // 2


def is_prose(node: ast.AST) -> bool:
    """A docstring, or the `...` of a stub."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_inert(node: ast.AST) -> bool:
    """Whether a fault in here would teach nothing, or could not be placed."""
    if isinstance(node, ast.If):
        return any(word in ast.unparse(node.test) for word in ("TYPE_CHECKING", "'__main__'"))
    if isinstance(node, ast.Assign):
        # A wrong name in `__all__` is only another failed import.
        return ast.unparse(node.targets[0]) == "__all__"
    # Positions inside an f-string are unreliable before Python 3.12.
    return is_prose(node) or isinstance(node, ast.JoinedStr)


def main() -> None:
    source = sys.stdin.buffer.read()
    sites = Sites(source)
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        # Repositories keep broken files as test data.
        tree = ast.parse("")
    sites.visit(tree, "value")
    json.dump(sites.found, sys.stdout)


if __name__ == "__main__":
    main()
