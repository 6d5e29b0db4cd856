"""Collects and runs some test files in this process, and reports each as it ends."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from . import errors
from .channel import Message
from .imports import Imports
from .recording.recorder import Recorder

_OUTPUT_KEPT = 5_000
_FAILURES_KEPT = 500

_now = time.perf_counter


@dataclass
class _File:
    tests: int = 0
    #: Tests or whole files that are skipped or deselected.
    left_out: int = 0
    failures: list[Message] = field(default_factory=list)


class Results:
    """A pytest plugin. It is registered once, ahead of the processes that run the files."""

    def __init__(
        self, session: pytest.Session, recorder: Recorder, imports: Imports, request: Message
    ) -> None:
        #: Time in fixtures that a shared process would set up once.
        self.shared_fixture_seconds = 0.0
        self.collection_seconds = 0.0
        self._session = session
        self._recorder = recorder
        self._imports = imports
        #: If given, the files run in pytest's order and end with this one.
        self._last: str | None = request.get("last")
        #: For a file, others that are collected with it for what they import.
        self._companions: dict[str, list[str]] = request["companions"]
        self._files: dict[str, _File] = {}
        self._on_the_way: set[Path] = set()
        self._current = _File()
        self._errors: dict[int, Message] = {}
        session.config.pluginmanager.register(self)

    def run(self, paths: list[str], send: Callable[[Message], None]) -> None:
        session, config, last = self._session, self._session.config, self._last
        self._send = send
        self._files = {path: _File() for path in paths}
        collected = paths + [other for path in paths for other in self._companions.get(path, [])]
        self._on_the_way = {step for path in map(Path, collected) for step in (path, *path.parents)}
        # Naming the files would bypass the config's rules on what is a test, so they are filtered.
        config.args = [
            arg
            for arg in config.args
            if not os.path.exists(arg) or Path(os.path.abspath(arg)) in self._on_the_way
        ]
        if len(paths) == 1:
            self._send({"type": "started", "file": paths[0]})
        started = _now()
        try:
            session.perform_collect()
        except Exception as error:
            # With a broken conftest.py, pytest 7 gives up on the whole collection.
            for file in self._files.values():
                file.failures = file.failures or [
                    {"name": "", "output": "", **errors.describe(error)}
                ]
        self.collection_seconds = _now() - started

        groups: dict[str, list[pytest.Item]] = {} if last else {path: [] for path in paths}
        for item in session.items:
            if _file_of(item) in self._files or _file_of(item) not in collected:
                groups.setdefault(_file_of(item), []).append(item)
        groups = {**{path: [] for path in paths if path not in groups}, **groups}
        order = (
            list(groups)[: list(groups).index(last) + 1]
            if last and last in groups
            else list(groups)
        )
        items = [item for path in order for item in groups[path]]
        following = dict(zip(map(id, items), items[1:]))
        for path in order:
            self._run_file(path, [(item, following.get(id(item))) for item in groups[path]])

    def _run_file(self, path: str, items: list[tuple[pytest.Item, pytest.Item | None]]) -> None:
        file = self._current = self._files.setdefault(path, _File())
        self._send({"type": "started", "file": path})
        self._imports.test_file = path
        for item, following in items:
            self._send({"type": "at", "test": _name_in(item.nodeid)})
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            file.tests += 1
        self._send(
            {
                "type": "ended",
                "file": path,
                "isEmpty": file.tests + file.left_out == 0,
                "failures": file.failures[:_FAILURES_KEPT],
                "usage": self._recorder.report(),
            }
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        is_package_marker = (
            collection_path.name == "__init__.py" and collection_path.parent in self._on_the_way
        )
        # pytest 7 reaches a package through its `__init__.py`.
        return (
            None
            if collection_path in self._on_the_way
            or (is_package_marker and pytest.version_tuple[0] == 7)
            else True
        )

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        for item in items:
            self._files.get(_file_of(item), _File()).left_out += 1

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        place = (
            collector.path.parent
            if collector.path.name == "__init__.py" and isinstance(collector, pytest.Package)
            else collector.path
        )
        for path, file in self._files.items() if not report.passed else ():
            if place == Path(path) or place in Path(path).parents:
                file.left_out += report.skipped
                if report.failed:
                    file.failures.append({"name": "", "output": "", **collection_error(report)})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self._errors.clear()
        if call.excinfo and report.failed and not _speaks_for_itself(item, call.excinfo.value):
            self._errors[id(report)] = errors.describe(call.excinfo.value)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.failed:
            return
        crash = getattr(report.longrepr, "reprcrash", None)
        places = [location for location, _ in getattr(report.longrepr, "reprlocation_lines", [])]
        place = crash or (places[0] if places else None)
        error = self._errors.get(id(report)) or errors.from_text(
            crash.message if crash else report.longreprtext,
            place and str(place.path),
            place and place.lineno,
        )
        output = "\n".join(f"{title}:\n{text[-_OUTPUT_KEPT:]}" for title, text in report.sections)
        phase = "" if report.when == "call" else f" (in {report.when})"
        self._current.failures.append(
            {"name": _name_in(report.nodeid), "phase": phase, "output": output, **error}
        )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        started = _now()
        yield
        if fixturedef.scope in ("session", "package"):
            self.shared_fixture_seconds += _now() - started


def collection_error(report: pytest.CollectReport) -> Message:
    call = getattr(report, "call", None)
    return (
        errors.describe(call.excinfo.value)
        if call and call.excinfo
        else errors.from_text(report.longreprtext)
    )


def _speaks_for_itself(item: pytest.Item, error: BaseException) -> bool:
    """Whether pytest's own report says more than the exception does."""
    return not isinstance(item, pytest.Function) or isinstance(error, pytest.FixtureLookupError)


def _file_of(item: pytest.Item) -> str:
    files = (node for node in reversed(item.listchain()) if isinstance(node, pytest.File))
    return str(next(files, item).path)


def _name_in(nodeid: str) -> str:
    return nodeid.partition("::")[2] or nodeid
