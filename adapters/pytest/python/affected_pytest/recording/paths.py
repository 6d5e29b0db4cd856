"""Paths, by functions that neither a test's mocks nor the recorder get between."""

from __future__ import annotations

import os
from collections.abc import Container

dirname, join = os.path.dirname, os.path.join
_isabs, _normpath, _getcwd, _stat = os.path.isabs, os.path.normpath, os.getcwd, os.stat


def path_in(argument: object) -> str:
    """The absolute path that an argument names. Empty if it names none."""
    if not isinstance(argument, (str, bytes, os.PathLike)):
        return ""
    path = os.fsdecode(argument)
    try:
        return _normpath(path if _isabs(path) else join(_getcwd(), path))
    except OSError:
        # The working directory is gone; the real call says so.
        return ""


def stamp_of(path: str) -> int | None:
    try:
        return _stat(path).st_mtime_ns
    except (OSError, ValueError):
        return None


def exists(path: str) -> bool:
    return stamp_of(path) is not None


def is_folder(path: str) -> bool:
    return exists(join(path, "."))


def is_within(folders: Container[str], path: str) -> bool:
    while path and path not in folders:
        path = path.rpartition(os.sep)[0]
    return bool(path)
