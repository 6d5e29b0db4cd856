"""
A file in which a process and its descendants pool their facts. Each fact is written before it takes
effect, so the record is whole however a process ends.
"""

from __future__ import annotations

import contextlib
import io
import marshal
import os
from typing import Any

#: A kind, its subject, and for some a detail.
Fact = tuple[Any, ...]

# Tests replace these.
_open, _write, _close, _unlink, _File = os.open, os.write, os.close, os.unlink, io.FileIO


def create(path: str) -> bool:
    try:
        _close(_open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC))
    except OSError:
        return False
    return True


def append(path: str, fact: Fact) -> None:
    # marshal refuses a subclass of `str`, such as an enum that names a variable.
    data = marshal.dumps(tuple(str.__str__(one) if isinstance(one, str) else one for one in fact))
    with contextlib.suppress(OSError):
        # Opened each time, since a child may close every descriptor that it inherits.
        descriptor = _open(path, os.O_WRONLY | os.O_APPEND)
        try:
            if _write(descriptor, data) == len(data):
                return
        finally:
            _close(descriptor)
    with contextlib.suppress(OSError):
        _unlink(path)


def read(path: str) -> list[Fact]:
    facts = []
    try:
        with _File(path) as file:
            data = file.readall()
        stream = io.BytesIO(data)
        while stream.tell() < len(data):
            facts.append(marshal.load(stream))
    except (OSError, EOFError, ValueError):
        facts.append(("blind", "starts a child process"))
    return facts
