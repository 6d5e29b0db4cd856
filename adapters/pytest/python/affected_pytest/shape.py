"""A source file as its outline and its function bodies."""

from __future__ import annotations

import ast
import hashlib
import importlib.util
import itertools
import warnings
from collections.abc import Iterator
from typing import Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)

#: Key, digest, name, and the first line as its code object has it. The outline's key is empty.
Part = tuple[str, str, str, int]


def parts_of(data: bytes) -> list[Part] | None:
    """Nothing, if the file does not compile."""
    try:
        source = importlib.util.decode_source(data)
        with warnings.catch_warnings(record=True) as raised:
            warnings.simplefilter("always")
            tree = ast.parse(source)
            compile(source, "module.py", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return None
    splitter = _Splitter(source)
    # Where warnings are errors, one in any function fails the import.
    traits = sorted({str(warning.message) for warning in raised})
    splitter.add("", "", 0, tree.body, (0, len(splitter.text)), traits)
    return splitter.parts


class _Splitter:
    def __init__(self, source: str) -> None:
        # Columns count UTF-8 bytes.
        self.text = source.encode()
        self.lines = [line + b"\n" for line in self.text.split(b"\n")]
        self.starts = [0, *itertools.accumulate(map(len, self.lines))]
        self.parts: list[Part] = []

    def add(
        self,
        key: str,
        name: str,
        line: int,
        nodes: list[ast.stmt] | list[ast.expr],
        span: tuple[int, int],
        traits: list[str],
    ) -> bool:
        """Adds a body and those nested in it. Says whether it yields."""
        own = [found for node in nodes for found in _own_nodes(node)]
        functions = [(self._body_span(node), node) for node in own if isinstance(node, FUNCTIONS)]
        pieces = [trait.encode() for trait in traits]
        position = span[0]
        for index, (inner, function) in enumerate(sorted(functions, key=lambda pair: pair[0])):
            first = min(
                node.lineno for node in [function, *getattr(function, "decorator_list", [])]
            )
            body = [function.body] if isinstance(function, ast.Lambda) else function.body
            yields = self.add(
                f"{key}.{index}", getattr(function, "name", name), first, body, inner, []
            )
            # Callers can tell a generator without entering it.
            pieces += [self.text[position : inner[0]], b"*" if yields else b""]
            position = inner[1]
        pieces.append(self.text[position : span[1]].rstrip())
        self.parts.append((key, hashlib.sha256(b"\0".join(pieces)).hexdigest()[:20], name, line))
        return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in own)

    def _body_span(self, function: Function) -> tuple[int, int]:
        """What runs only on a call: not the docstring, but the comments around the statements."""
        if isinstance(function, ast.Lambda):
            return self._start(function.body), self._end(function.body)
        first, last = function.body[0], function.body[-1]
        if ast.get_docstring(function, clean=False) is not None:
            start = self._end(first)
        elif self.lines[first.lineno - 1][: first.col_offset].strip():
            start = self._start(first)
        else:
            line = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
            while self._is_filler(line - 1):
                line -= 1
            start = self.starts[line - 1]
        line = last.end_lineno or last.lineno
        while line < len(self.lines) and self._is_filler(line + 1):
            line += 1
        return start, self.starts[line]

    def _is_filler(self, line: int) -> bool:
        text = self.lines[line - 1].strip()
        # With quotes, it could be the end of a string in the signature.
        return not text or (text.startswith(b"#") and b'"""' not in text and b"'''" not in text)

    def _start(self, node: ast.stmt | ast.expr) -> int:
        return self.starts[node.lineno - 1] + node.col_offset

    def _end(self, node: ast.stmt | ast.expr) -> int:
        return self.starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)


def _own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, but for the bodies of functions."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, FUNCTIONS):
            body = {
                id(part) for part in ([node.body] if isinstance(node, ast.Lambda) else node.body)
            }
            children = [child for child in children if id(child) not in body]
        pending += children
