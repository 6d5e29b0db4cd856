"""Imports that a parent can make once, so that its forked children need not."""

from __future__ import annotations

import importlib
import sys
import warnings
from collections.abc import Iterable

from .forks import can_fork
from .places import Place, frames, place_of
from .recording.recorder import Recorder

#: Standard modules that act when they are imported.
_NEVER = ("this", "antigravity", "readline", "__main__", "idlelib", "tkinter", "turtle")


class Imports:
    def __init__(self, recorder: Recorder) -> None:
        #: The file whose tests are running. It may count on being the first to import something.
        self.test_file: str | None = None
        #: For each variable that a preloaded library read, that library.
        self.readers: dict[str, str] = {}
        #: If so, a library that warns when it is imported is left for the tests to import.
        self.warnings_fail = False
        self._recorder = recorder
        self._seen: dict[str, None] = {}
        recorder.on_import = self._note

    def forget(self) -> None:
        self._seen.clear()

    def libraries(self) -> list[str]:
        return [
            name
            for name, path in self._loaded()
            if place_of(path) in (Place.LIBRARY, Place.STANDARD)
        ]

    def preload(self, names: Iterable[str]) -> str | None:
        """Imports libraries ahead of any project code. Returns one that must not be, which spoils this process."""
        was_blind = self._recorder.usage.is_blind
        for name in names:
            package = name.partition(".")[0]
            self.forget()
            read: set[str] = set()
            self._recorder.on_variable_read = read.add
            is_imported = _try_import(name, "error" if self.warnings_fail else "ignore")
            is_spoiled = self._recorder.usage.is_blind and not was_blind
            is_sound = (
                is_imported and can_fork() and not (is_spoiled or self._loaded_project_code())
            )
            self._recorder.on_variable_read = lambda variable: None
            self.readers.update(dict.fromkeys(read, package))
            if not is_sound:
                return package
        self.forget()
        return None

    def adopt(self, libraries: Iterable[str]) -> None:
        """Imports what earlier children did. Not project code: a file could come to rely on that."""
        for name in libraries:
            _try_import(name, "ignore")

    def _loaded_project_code(self) -> bool:
        return any(place_of(path) is Place.PROJECT for _, path in self._loaded())

    def _note(self, name: str) -> None:
        if self.test_file is not None:
            files = (frame.f_code.co_filename for frame in frames())
            if (
                next((file for file in files if place_of(file) is Place.PROJECT), None)
                == self.test_file
            ):
                return
        self._seen[name] = None

    def _loaded(self) -> list[tuple[str, str]]:
        found = []
        for name in self._seen.copy():
            # Past `__getattribute__`, which makes a lazy module load.
            module = sys.modules.get(name)
            spec = (
                object.__getattribute__(module, "__dict__").get("__spec__")
                if isinstance(module, type(sys))
                else None
            )
            is_plain = spec and spec.has_location and "_pytest" not in type(spec.loader).__module__
            if spec and is_plain and name.partition(".")[0] not in _NEVER:
                found.append((name, spec.origin))
        return found


def _try_import(name: str, on_warning: str) -> bool:
    if name in sys.modules:
        return True
    # Filters that a library adds stay, as they would in a plain run.
    for_all = (on_warning, None, Warning, None, 0)
    filters: list[object] = vars(warnings)["filters"]
    filters.insert(0, for_all)
    try:
        importlib.import_module(name)
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        return False
    finally:
        if for_all in filters:
            filters.remove(for_all)
    return True
