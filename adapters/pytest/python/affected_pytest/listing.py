"""Lets pytest find the test files by its own rules, importing none of them."""

from __future__ import annotations

import fnmatch
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from . import errors
from .channel import Message
from .results import collection_error


class Listing:
    """A pytest plugin."""

    def __init__(self, others: list[str]) -> None:
        #: Folders of projects that run their tests themselves.
        self._others = set(map(Path, others))
        self._files: dict[Path, None] = {}
        self._problems: list[Message] = []

    def find(self, session: pytest.Session) -> Message:
        config = session.config
        config.pluginmanager.register(self)
        try:
            session.perform_collect()
        except Exception as error:
            self._problems = self._problems or [errors.describe(error)]
        patterns = config.getini("python_files")
        return {
            "files": [
                {
                    "path": str(path),
                    "isAlsoSource": path.suffix == ".py"
                    and not any(fnmatch.fnmatch(path.name, pattern) for pattern in patterns),
                }
                for path in self._files
            ],
            "problems": self._problems,
            "importsByPath": config.getoption("importmode") == "importlib"
            or (pytest.version_tuple >= (8, 1) and config.getini("consider_namespace_packages")),
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return collection_path in self._others or (collection_path / ".git").exists() or None

    @pytest.hookimpl(tryfirst=True, specname="pytest_make_collect_report")
    def pytest_skip_file(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
            return None
        self._files[collector.path] = None
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed:
            self._problems.append(collection_error(report))
