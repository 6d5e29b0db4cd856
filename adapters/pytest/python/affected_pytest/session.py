"""One request, served by a fresh pytest session: the first process to load project code."""

from __future__ import annotations

import contextlib
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from . import errors, forks
from .channel import Message
from .children import Children
from .imports import Imports
from .listing import Listing
from .places import Place, caller
from .recording.recorder import Recorder


class Session:
    def __init__(
        self, call: Message, emit: Callable[[Message], None], recorder: Recorder, imports: Imports
    ) -> None:
        self._call = call
        self._emit = emit
        self._recorder = recorder
        self._imports = imports
        self._children: Children | None = None
        recorder.on_variable_set = self._variable_set

    def serve(self, session: pytest.Session) -> None:
        request = self._call["argument"]
        if self._call["method"] == "list":
            self._recorder.files.counts_for_runner = _shapes_list
            found = Listing(request["others"]).find(session)
            self._emit({"type": "imported", "names": self._imports.libraries()})
            self._emit({"type": "listed", **found, "usage": self._recorder.report()})
        else:
            _load_shared_conftests(session.config, request["files"])
            self._emit({"type": "imported", "names": self._imports.libraries()})
            self._children = Children(
                session, self._recorder, self._imports, self._pass_on, request
            )
            self._children.run()

    def broke(self, error: BaseException) -> None:
        """A conftest.py or a plugin failed before any test could run."""
        self._emit(
            {
                "type": "broken",
                "error": errors.describe(error),
                "usage": self._recorder.report(),
            }
        )

    def _pass_on(self, message: Message) -> None:
        if message["type"] != "at":
            self._emit(message)

    def _variable_set(self, name: str) -> None:
        """Setting a variable before an import is no use once the parent has made that import."""
        readers = self._imports.readers
        library = readers.get(name) or (caller() is not Place.RUNNER and readers.get("*"))
        if library and self._imports.test_file is None:
            (self._children.send if self._children else self._emit)(
                {"type": "spoiled", "library": library}
            )
            forks.leave()


def _shapes_list(kind: str, subject: str) -> bool:
    return kind == "dir" or os.path.basename(subject) == "conftest.py"


def _load_shared_conftests(config: pytest.Config, files: list[str]) -> None:
    """Those above all of the files are loaded once, here, with all that they import."""
    manager: Any = config.pluginmanager
    # pytest has no public way to do this, and its private one differs by version.
    load = getattr(manager, "_loadconftestmodules", None) or manager._getconftestmodules
    known: dict[str, Callable[[], object]] = {
        "path": lambda: Path(os.path.commonpath([os.path.dirname(file) for file in files])),
        "importmode": lambda: config.getoption("importmode"),
        "rootpath": lambda: config.rootpath,
        "consider_namespace_packages": lambda: config.getini("consider_namespace_packages"),
    }
    # Each child then meets the same error, and reports it for its own file.
    with contextlib.suppress(Exception, pytest.skip.Exception):
        load(
            **{name: known[name]() for name in inspect.signature(load).parameters if name in known}
        )
