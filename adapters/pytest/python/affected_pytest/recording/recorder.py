"""Puts the watches in place, and keeps those on imports and variables itself."""

from __future__ import annotations

import _imp
import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType
from typing import Any

from ..places import Place, caller, frames, package_of, place_of
from . import journal
from .code import Code
from .exits import Exits
from .files import Files
from .paths import exists, join, path_in
from .usage import Usage


class Recorder:
    def __init__(self, root: str) -> None:
        self.usage = Usage()
        self.files = Files(self.usage, root)
        self.on_variable_read: Callable[[str], None] = lambda name: None
        self.on_variable_set: Callable[[str], None] = lambda name: None
        self.on_import: Callable[[str], None] = lambda name: None
        self._root = root + os.sep
        self._code = Code(self.usage)
        self._exits = Exits(self.usage, self.files, root)

    def start(self) -> None:
        usage = self.usage
        handlers: dict[str, Callable[..., None]] = {
            **self.files.start(),
            **self._exits.start(),
            "exec": self._executed,
            # The path is given only for a compiled extension.
            "import": lambda _name, path, *_: self._loaded_native(path),
            "ctypes.dlopen": self._loaded_native,
            "os.putenv": self._set_variable,
            "os.unsetenv": self._set_variable,
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and not usage.is_paused:
                handlers[event](*arguments)

        sys.addaudithook(audit)
        self._code.start()
        self._watch_variables()
        self.watch_imports()

    def join(self, path: str) -> None:
        """Starts in a process that a test began. Whatever pytest does there is that test's doing."""
        for fact in journal.read(path):
            if fact[0] == "made":
                self.files.own(fact[1])
        self.usage.journal = path
        self.files.counts_for_runner = lambda kind, subject: True
        self.start()
        self.usage.note("arrived", os.getpid())

    def report(self) -> dict[str, Any]:
        self._code.check()
        return self.usage.report()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        was_paused, self.usage.is_paused = self.usage.is_paused, True
        try:
            yield
        finally:
            self.usage.is_paused = was_paused

    def watch_imports(self) -> None:
        """Goes to the front of the finders, where pytest also puts its own."""
        sys.meta_path[:] = [self, *(finder for finder in sys.meta_path if finder is not self)]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Finds nothing, but notes each place in the project where the module is looked for."""
        self.on_import(name)
        for entry in sys.path if path is None else path:
            stem = path_in(join(entry, name.rpartition(".")[2]))
            if stem.startswith(self._root) and place_of(stem) is Place.PROJECT:
                self.usage.note("stem", stem)
                if exists(stem):
                    self.usage.note("exists", join(stem, "__init__.py"))

    def _watch_variables(self) -> None:
        environ: Any = type(os.environ)
        get, iterate = environ.__getitem__, environ.__iter__

        def read(name: str) -> None:
            if caller() is not Place.RUNNER or self.files.counts_for_runner("env", name):
                self.usage.note("env", name)
                self.on_variable_read(name)

        def observed_get(mapping: object, name: Any) -> object:
            if isinstance(name, (str, bytes)):
                read(os.fsdecode(name))
            return get(mapping, name)

        def observed_iterate(mapping: object) -> object:
            read("*")
            return iterate(mapping)

        environ.__getitem__, environ.__iter__ = observed_get, observed_iterate

    def _set_variable(self, name: bytes, _value: object = None) -> None:
        setter = next(frames(), None)
        if not setter or setter.f_globals is not vars(os):
            self._exits.has_hidden_variables = True
        self.on_variable_set(os.fsdecode(name))

    def _executed(self, code: object) -> None:
        if not isinstance(code, CodeType):
            return
        # pytest's bytecode keeps the path that it was compiled at, though the checkout has moved.
        loader = next(frames(), None)
        if loader and loader.f_globals.get("__name__") == "_pytest.assertion.rewrite":
            vars(_imp)["_fix_co_filename"](code, str(loader.f_locals.get("fn", code.co_filename)))
        path = path_in(code.co_filename)
        if self.files.is_own(path):
            self.usage.note("generated", path)
            # It may be a link to the project's code.
            self.files.read("file", path)
        self._code.ran(code)

    def _loaded_native(self, library: object) -> None:
        path = path_in(library)
        if path and place_of(path) is not Place.STANDARD:
            self._code.loaded(package_of(path))
            self.files.read("file", path)
