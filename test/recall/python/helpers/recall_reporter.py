"""A pytest plugin that writes one JSON line for each result, so that a crash loses none."""

from __future__ import annotations

import json
from pathlib import Path

import pytest


class Reporter:
    def __init__(self, root: Path, report_path: str) -> None:
        self.root = root
        self.output = open(report_path, "w", buffering=1, encoding="utf-8")  # noqa: SIM115

    def write(self, event: object) -> None:
        self.output.write(json.dumps(event) + "\n")

    def record(self, nodeid: str, failed: bool, seconds: float) -> None:
        path = self.root / nodeid.split("::")[0]
        self.write({"path": str(path), "failed": failed, "ms": seconds * 1000})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.record(report.nodeid, report.failed, 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.record(report.nodeid, report.failed, report.duration)

    def pytest_unconfigure(self) -> None:
        self.write("finished")
        self.output.close()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--recall-report")


def pytest_configure(config: pytest.Config) -> None:
    # An xdist worker's results also reach its controller.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(config.rootpath, config.getoption("recall_report")))
