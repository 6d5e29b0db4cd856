"""Notes the files and folders that are read, probed and written."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from itertools import islice

from ..places import Place, caller, frames, place_of
from .observed import observe_in_os
from .paths import exists, is_folder, is_within, path_in, stamp_of
from .usage import Usage

#: Callers of `os.stat` that learn no more than what kind of thing is at a path.
_EXISTENCE_CHECKS = ("exists", "lexists", "is", "realpath", "_joinrealpath", "resolve", "_access")
_IMPORT_SYSTEM = (
    "importlib._boot",
    "_frozen_importlib",
    "importlib.metadata",
    "importlib_metadata",
)
_LOADERS = ("<frozen importlib", "<frozen zipimport")
#: No result rests on these.
_CACHES = tuple(f"{os.sep}{name}{os.sep}" for name in ("__pycache__", ".hypothesis"))
_STATS = ("stat", "lstat", "access")


class Files:
    def __init__(self, usage: Usage, root: str) -> None:
        #: Whether an input counts though pytest itself asks for it.
        self.counts_for_runner: Callable[[str, str], bool] = lambda kind, path: False
        self._usage = usage
        self._root = root + os.sep
        ways = (root, sys.executable, os.path.realpath(sys.executable), os.__file__)
        self._ways = [way + os.sep for way in ways]
        #: Paths whose whole content is this process's doing.
        self._own: set[str] = set()
        self._is_resolving = False

    def start(self) -> dict[str, Callable[..., None]]:
        """Returns the handlers of audit events."""
        observe_in_os(_STATS, self._looked)
        # pathlib keeps references of its own before 3.11, and glob in 3.13.
        for module, holder in (("pathlib", "_NormalAccessor"), ("glob", "_StringGlobber")):
            keeper = getattr(sys.modules.get(module), holder, None)
            for name in _STATS:
                if hasattr(keeper, name):
                    setattr(keeper, name, getattr(os, name))
        return {
            "open": self._opened,
            "os.listdir": self._listed,
            "os.scandir": self._listed,
            "os.mkdir": self._made_folder,
            "os.remove": self._removed,
            "os.link": lambda source, *_: self.read("file", source),
            "os.symlink": self._symlinked,
            "os.rename": self._renamed,
            "shutil.rmtree": lambda path, *_: self._wrote(path, whole=True),
            "sqlite3.connect": self._opened_database,
        }

    def own(self, path: str) -> None:
        self._own.add(path)
        self._usage.note("made", path)

    def is_own(self, path: str) -> bool:
        return is_within(self._own, path)

    def read(self, kind: str, path: object) -> None:
        name = path_in(path)
        if (
            not name
            or _is_cache(name)
            or (kind, name) in self._usage.facts
            or (caller() is Place.RUNNER and not self.counts_for_runner(kind, name))
            or place_of(name + os.sep) is not Place.PROJECT
        ):
            return
        if self.is_own(name):
            # A link in a folder of its own can lead back into the project.
            self._is_resolving = True
            try:
                name = os.path.realpath(name)
            finally:
                self._is_resolving = False
            if not name.startswith(self._root) or self.is_own(name):
                return
        # Resolving a path looks at each folder on the way to the project, or to Python.
        if kind != "exists" or not any(way.startswith(name + os.sep) for way in self._ways):
            self._usage.note(kind, name)

    def _looked(self, path: object = None, *_: object, **options: object) -> None:
        if options.get("dir_fd") is None and not self._usage.is_paused and not self._is_resolving:
            is_check = any(
                frame.f_code.co_name.startswith(_EXISTENCE_CHECKS)
                and place_of(frame.f_code.co_filename) is not Place.PROJECT
                for frame in islice(frames(), 2)
            )
            self.read("exists" if is_check else "file", path)

    def _opened(self, path: object, _mode: object, flags: int) -> None:
        name = "" if path is self._usage.journal else path_in(path)
        if not name or name.endswith(".pyc"):
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) and not (
            name.endswith(".py") and _is_loading_module()
        ):
            self.read("file", name)
        # `tempfile` passes its folder here, and opens something else.
        if flags & (os.O_WRONLY | os.O_RDWR) and not is_folder(name):
            self._wrote(name, whole=bool(flags & os.O_TRUNC))

    def _opened_database(self, path: object) -> None:
        name = path_in(path)
        if not name or path in ("", ":memory:") or self.is_own(name):
            return
        self.read("file", name)
        self._usage.note("database", name, stamp_of(name))

    def _listed(self, path: object) -> None:
        # `find_spec` covers the import system's listings, and versions those of installed packages.
        lister = next(frames(), None)
        module = str(lister.f_globals.get("__name__")) if lister else ""
        if not module.startswith(_IMPORT_SYSTEM):
            self.read("dir", "." if path is None else path)

    def _made_folder(self, path: object, _mode: int, directory: int) -> None:
        # The call fails on a folder that is there, which stays an input.
        if not exists(path_in(path)):
            self._wrote(path, directory)

    def _removed(self, path: object, directory: int) -> None:
        if not is_folder(path_in(path)):
            self._wrote(path, directory, whole=True)

    def _symlinked(self, target: str, link: object, *_: object) -> None:
        # Another process would take what it reads through the link for something that was made.
        name = path_in(os.path.join(os.path.dirname(path_in(link)), os.fsdecode(target)))
        if self._usage.journal and (name + os.sep).startswith(self._root) and not self.is_own(name):
            self._usage.go_blind("starts a child process")

    def _renamed(self, source: object, target: object, source_dir: int, target_dir: int) -> None:
        self.read("file", source)
        # What is moved aside and back again is still the project's.
        is_own = self.is_own(path_in(source))
        self._wrote(source, source_dir, whole=True)
        self._wrote(target, target_dir, whole=True, is_own=is_own)
        if not is_own:
            self._own.discard(path_in(target))

    def _wrote(
        self, path: object, directory: int | None = -1, *, whole: bool = False, is_own: bool = True
    ) -> None:
        name = path_in(path)
        if not name or directory not in (-1, None) or _is_cache(name) or name == os.devnull:
            return
        if self.is_own(name):
            return
        if is_own and not exists(name):
            self.own(name)
        elif whole:
            self._own.add(name)
        self._usage.note("output", name)


def _is_cache(path: str) -> bool:
    return any(name in path + os.sep for name in _CACHES)


def _is_loading_module() -> bool:
    return any(
        frame.f_code.co_name == "get_code" and frame.f_code.co_filename.startswith(_LOADERS)
        for frame in islice(frames(), 2)
    )
