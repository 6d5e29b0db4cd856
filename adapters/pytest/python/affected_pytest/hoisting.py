"""
Finds the project's module that test files would each import before any other code of theirs runs.
Importing it once, ahead of their forks, leaves each file with the same state and the same footprint.
"""

from __future__ import annotations

import ast
import importlib.util
import re
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

from .forks import can_fork
from .places import Place, place_of
from .recording.paths import exists
from .recording.recorder import Recorder

_MAJORITY = 2 / 3
_PAST_IMPORTS = re.compile(rb"^(def |class |async |@)", re.MULTILINE)


class Unhoistable(Exception):
    """The import failed or started something, so no file may be forked from this process."""


class _OwnCodeRuns(Exception):
    """From here on, only running the file would tell."""


class Hoisting:
    def __init__(self, recorder: Recorder, plugins: Iterable[object]) -> None:
        self._conftests = {
            vars(one).get("__file__") for one in plugins if isinstance(one, ModuleType)
        }
        self._recorder = recorder
        self._heads: dict[Path, list[ast.stmt]] = {}
        #: The files at the end of the queue that begin with one import, and its name.
        self._planned: tuple[set[str], str] | None = None
        self._is_over = False

    def advance(self, queue: deque[str]) -> bool:
        """Imports what all files in the queue begin with, after moving the few that differ to its front."""
        has_imported = False
        while not self._is_over:
            self._planned = self._planned or self._plan(queue)
            self._is_over = self._planned is None
            if not self._planned or not self._planned[0].issuperset(queue):
                break
            self._import(self._planned[1], queue)
            self._planned, has_imported = None, True
        return has_imported

    def _plan(self, queue: deque[str]) -> tuple[set[str], str] | None:
        names = {path: self._next_import_of(path) for path in queue}
        [(name, count)] = Counter(names.values()).most_common(1)
        if name is None or count < len(queue) * _MAJORITY:
            return None
        queue.clear()
        queue.extend(sorted(names, key=lambda path: names[path] == name))
        return {path for path in names if names[path] == name}, name

    def _import(self, name: str, queue: deque[str]) -> None:
        recorder, on_import = self._recorder, self._recorder.on_import
        with recorder.paused():
            bases = {_base_of(Path(path)) for path in queue}
        sought: set[str] = set()

        def note(module: str) -> None:
            sought.add(module.partition(".")[0])
            on_import(module)

        recorder.on_import = note
        try:
            importlib.import_module(name)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise Unhoistable from error
        finally:
            recorder.on_import = on_import
        if name not in sys.modules or not can_fork() or recorder.usage.is_blind:
            raise Unhoistable
        # pytest puts these folders on the path, where a file could take the name of any such module.
        for stem in (base / one for base in bases if str(base) not in sys.path for one in sought):
            recorder.usage.note("stem", str(stem))
            marker = str(stem / "__init__.py")
            if exists(str(stem)):
                recorder.usage.note("exists", marker)
            loaded = getattr(sys.modules.get(stem.name), "__file__", None)
            if any(exists(rival) for rival in {f"{stem}.py", marker} - {loaded}):
                raise Unhoistable

    def _next_import_of(self, path: str) -> str | None:
        file = Path(path)
        with self._recorder.paused():
            base = _base_of(file)
            around = [
                folder / name
                for folder in reversed(file.parents)
                for name in ("__init__.py", "conftest.py")
                if (folder / name).exists() and str(folder / name) not in self._conftests
            ]
            seen: set[Path] = set()
            names = (name for one in [*around, file] for name in self._imports(one, base, seen))
            try:
                return next(names, None)
            except (_OwnCodeRuns, ImportError, OSError, SyntaxError, ValueError):
                return None

    def _imports(self, file: Path, base: Path, seen: set[Path]) -> Iterator[str]:
        if file in seen:
            return
        seen.add(file)
        if file not in self._heads:
            source = file.read_bytes()
            end = _PAST_IMPORTS.search(source)
            head = ast.parse(source[: end.start()] if end else source).body
            self._heads[file] = [*head, ast.Pass()] if end else head
        package = file.parent.relative_to(base).parts if base in file.parents else ()
        if file.name == "__init__.py" and ".".join(package) in sys.modules:
            return
        # Tests inside a package begin by importing it.
        if file.name == "__init__.py" and len(package) == 1 and self._heads[file]:
            yield from filter(lambda name: _is_unloaded_project_module(name, base), package)
        for statement in self._heads[file]:
            for name in _modules_in(statement, package):
                if name in sys.modules:
                    continue
                if package and name.partition(".")[0] == package[0]:
                    # A helper among the tests, which is pytest's to import.
                    stem = base.joinpath(*name.split("."))
                    for helper in filter(
                        Path.exists, (stem / "__init__.py", stem.with_suffix(".py"))
                    ):
                        yield from self._imports(helper, base, seen)
                elif _is_unloaded_project_module(name, base):
                    yield name


def _base_of(file: Path) -> Path:
    return next(folder for folder in file.parents if not (folder / "__init__.py").exists())


def _modules_in(statement: ast.stmt, package: tuple[str, ...]) -> Iterator[str]:
    """Each package on the way too. What is imported from a module may be a module or not."""
    if getattr(statement, "is_lazy", False):
        raise _OwnCodeRuns
    if isinstance(statement, ast.Import):
        names = [alias.name for alias in statement.names]
    elif isinstance(statement, ast.ImportFrom):
        relative = "." * statement.level + (statement.module or "")
        module = importlib.util.resolve_name(relative, ".".join(package))
        names = [f"{module}.{alias.name}" for alias in statement.names]
    elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        names = []
    else:
        raise _OwnCodeRuns
    for parts in (name.split(".") for name in names):
        yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def _is_unloaded_project_module(name: str, base: Path) -> bool:
    parent, _, last = name.rpartition(".")
    # A parent that is not loaded is a library, or it would have been the answer.
    if parent and (parent not in sys.modules or last in vars(sys.modules[parent])):
        return False
    spec = importlib.util.find_spec(name)
    places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
    is_shadowed = not parent and any(
        path.exists() and str(path) not in places for path in (base / name, base / f"{name}.py")
    )
    if not places or is_shadowed:
        raise _OwnCodeRuns
    return bool(spec and spec.origin not in ("built-in", "frozen")) and (
        place_of(places[0]) is Place.PROJECT
    )
