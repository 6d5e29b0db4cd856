"""Makes the project's own packages resolve to this worktree."""

from __future__ import annotations

import glob
import importlib.machinery
import importlib.util
import os
import sys

from .places import Place, place_of


def prefer_local(packages: list[tuple[str, str]], root: str) -> list[str]:
    """
    An environment can hold a stale copy of a package, or a link to another checkout. Takes pairs of
    a name and the folder that holds it, and returns the names whose source cannot take that place.
    """
    first: dict[str, None] = {}
    last: dict[str, None] = {}
    compiled = []
    for name, folder in packages:
        spec = None if name in sys.modules else importlib.util.find_spec(name)
        found = list(spec.submodule_search_locations or [spec.origin or ""]) if spec else []
        places = [(path, place_of(os.path.realpath(path))) for path in found]
        foreign = [
            path
            for path, place in places
            if place is Place.LIBRARY
            or (place is Place.PROJECT and not os.path.realpath(path).startswith(root + os.sep))
        ]
        if any(_has_extensions(path) for path in foreign) and not _has_extensions(
            os.path.join(folder, name)
        ):
            compiled.append(name)
        elif foreign:
            first[folder] = None
        elif (
            folder not in sys.path and name not in sys.modules and (not spec or spec.origin is None)
        ):
            last[folder] = None

    sys.path[:] = [*first, *sys.path, *last]
    if first or last:
        inherited = filter(None, [os.environ.get("PYTHONPATH")])
        os.environ["PYTHONPATH"] = os.pathsep.join([*first, *inherited, *last])
    return compiled


def _has_extensions(package: str) -> bool:
    pattern = os.path.join(
        glob.escape(package), "**", f"*{importlib.machinery.EXTENSION_SUFFIXES[-1]}"
    )
    return any(glob.iglob(pattern, recursive=True))
