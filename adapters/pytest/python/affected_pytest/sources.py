"""Makes the project's own packages resolve to this worktree."""

from __future__ import annotations

import glob
import importlib.machinery
import importlib.util
import os
import sys

from .places import Place, place_of


def prefer_local(
    packages: list[tuple[str, str]], others: list[tuple[str, str]], root: str
) -> list[str]:
    """
    An environment can hold a stale copy of a package, or a link to another checkout. Takes pairs of
    a name and the folder that holds it, and returns the names whose source cannot take that place.
    `others` are not declared as dependencies, so they replace only such a link.
    """
    first: dict[str, None] = {}
    last: dict[str, None] = {}
    compiled = []
    for name, folder in packages:
        found = _locations(name)
        foreign = [
            path
            for path in found
            if place_of(os.path.realpath(path)) is Place.LIBRARY or _is_other_checkout(path, root)
        ]
        if any(_has_extensions(path) for path in foreign) and not _has_extensions(
            os.path.join(folder, name)
        ):
            compiled.append(name)
        elif foreign:
            first[folder] = None
        elif folder not in sys.path and name not in sys.modules and all(map(_is_namespace, found)):
            last[folder] = None
    for name, folder in others:
        if any(_is_other_checkout(path, root) for path in _locations(name)):
            first[folder] = None

    # The project's own folder stays in the lead.
    sys.path[1:] = [*first, *sys.path[1:], *last]
    if first or last:
        inherited = filter(None, [os.environ.get("PYTHONPATH")])
        os.environ["PYTHONPATH"] = os.pathsep.join([*first, *inherited, *last])
    return compiled


def _locations(name: str) -> list[str]:
    spec = None if name in sys.modules else importlib.util.find_spec(name)
    return list(spec.submodule_search_locations or [spec.origin or ""]) if spec else []


def _is_namespace(path: str) -> bool:
    return os.path.isdir(path) and not os.path.exists(os.path.join(path, "__init__.py"))


def _is_other_checkout(path: str, root: str) -> bool:
    real = os.path.realpath(path)
    return (
        os.path.isabs(path)
        and place_of(real) is Place.PROJECT
        and not real.startswith(root + os.sep)
    )


def _has_extensions(package: str) -> bool:
    pattern = os.path.join(
        glob.escape(package), "**", f"*{importlib.machinery.EXTENSION_SUFFIXES[-1]}"
    )
    return any(glob.iglob(pattern, recursive=True))
