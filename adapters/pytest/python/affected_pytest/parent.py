"""
Stays inside pytest, past its configuration and short of any conftest.py, and forks once for each
request. Only the forks go on, so project code is always fresh.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import select
import shutil
import signal
import sys
import tempfile
from collections.abc import Generator
from typing import Any, NoReturn

import pytest

from . import bytecode, errors, forks
from .channel import Channel, Message
from .imports import Imports
from .recording.recorder import Recorder
from .session import Session

_TEARDOWN_SECONDS = 3
#: A subset, run by a hook, must go on past failures, write no reports or snapshots, and never wait for a person.
_OVERRIDES: dict[str, object] = {
    "maxfail": 0,
    "tbstyle": "native",
    "numprocesses": 0,
    "dist": "no",
    "no_cov": True,
    **dict.fromkeys(("xmlpath", "htmlpath", "json_report", "resultlog", "pastebin", "basetemp")),
    **dict.fromkeys(
        ("lf", "failedfirst", "stepwise", "usepdb", "trace", "looponfail", "testmon"), False
    ),
    **dict.fromkeys(("update_snapshots", "snapshot_update", "force_regen", "regen_all"), False),
}


def serve(channel: Channel, opening: Message) -> NoReturn:
    errors.keep_hints_from_importing()
    parent = Parent(channel, opening)
    try:
        pytest.main([], plugins=[parent])
    finally:
        parent.finish()


class Parent:
    """A pytest plugin. In a fork, it hands pytest's hooks to that fork's session."""

    def __init__(self, channel: Channel, opening: Message) -> None:
        #: Holds pytest's cache and every `tmp_path`. The daemon removes it if this process cannot.
        self._temp = os.path.realpath(tempfile.mkdtemp(prefix="affected-"))
        os.environ["PYTEST_DEBUG_TEMPROOT"] = self._temp
        self._channel = channel
        self._call = opening
        self._pid = os.getpid()
        self._recorder = Recorder(opening["argument"]["root"])
        self._imports = Imports(self._recorder)
        self._session: Session | None = None
        self._recorder.files.own(self._temp)
        self._recorder.start()
        bytecode.keep_in(self._temp, self._recorder)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, args: list[str]
    ) -> Generator[None, Any, None]:
        options = early_config.known_args_namespace
        workers = (
            1
            if getattr(options, "dist", "") == "loadgroup"
            else getattr(options, "numprocesses", None) or 1
        )
        # pytest-cov starts in this very hook.
        if getattr(options, "cov_source", None):
            options.no_cov = True
        self._recorder.watch_imports()
        filters = [
            *early_config.getini("filterwarnings"),
            *(options.pythonwarnings or []),
            *sys.warnoptions,
        ]
        self._imports.warnings_fail = any(text.strip().startswith("e") for text in filters)
        opened = {
            "workers": workers if isinstance(workers, int) else os.cpu_count() or 1,
            "usage": self._recorder.report(),
            "temp": self._temp,
        }
        self._channel.reply(self._call, "result", opened)

        self._call = self._next_request()
        importlib.invalidate_caches()
        self._imports.forget()
        self._session = Session(self._call, self._emit, self._recorder, self._imports)
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_parse(self) -> Generator[None, Any, None]:
        self._report((yield))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        for name, value in _OVERRIDES.items():
            if hasattr(config.option, name):
                setattr(config.option, name, value)
        # As a flag, this would be an unknown option where the cache is turned off.
        config._inicache["cache_dir"] = os.path.join(self._temp, "cache")
        self._report((yield))

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._broke(excinfo.value)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if isinstance(excinfo.value, pytest.exit.Exception):
            self._broke(excinfo.value)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        if self._session:
            self._session.serve(session)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        return True

    def finish(self) -> NoReturn:
        if os.getpid() == self._pid:
            shutil.rmtree(self._temp, ignore_errors=True)
            # Where there was no fork, this process has served its one request.
            self._channel.reply(
                self._call,
                "result",
                {"isSpent": True, "trouble": "pytest stopped before it was configured"}
                if not self._session
                else {"isSpent": True},
            )
        forks.leave()

    def _emit(self, event: Message) -> None:
        self._channel.reply(self._call, "event", event)

    def _report(self, outcome: Any) -> None:
        if outcome.excinfo:
            self._broke(outcome.excinfo[1])

    def _broke(self, error: BaseException) -> None:
        if self._session:
            self._session.broke(error)
        else:
            self._channel.reply(self._call, "result", {"error": errors.describe(error)})

    def _next_request(self) -> Message:
        """Returns in the process that is to serve it."""
        while call := self._channel.receive():
            if call["method"] == "preload":
                spoiled_by = self._imports.preload(call["argument"])
                self._channel.reply(
                    call,
                    "result",
                    {"spoiledBy": spoiled_by, "usage": self._recorder.report()},
                )
            elif call["method"] == "cancel":
                self._channel.reply(call, "result")
            elif not forks.can_fork():
                return call
            else:
                alive, held = os.pipe()
                pid = forks.fork(self._recorder)
                if pid == 0:
                    return call
                os.close(held)
                self._wait_for(pid, alive, call)
                os.close(alive)
        self._end_group()

    def _wait_for(self, pid: int, alive: int, call: Message) -> None:
        """The fork has the channel to itself meanwhile, so other calls are answered afterwards."""
        while True:
            waiting = self._channel.messages
            if any(other["method"] == "cancel" for other in waiting):
                os.kill(pid, signal.SIGINT)
                status = os.waitpid(pid, 0)[1]
                break
            ready = select.select([alive, self._channel.descriptor], [], [], 0.2)[0]
            if self._channel.descriptor in ready and not self._channel.fill():
                os.kill(pid, signal.SIGINT)
                select.select([alive], [], [], _TEARDOWN_SECONDS)
                self._end_group()
            ended, status = os.waitpid(pid, 0 if alive in ready else os.WNOHANG)
            if ended:
                break
        self._channel.reply(call, "result", {"exit": forks.describe_exit(status)})

    def _end_group(self) -> NoReturn:
        shutil.rmtree(self._temp, ignore_errors=True)
        with contextlib.suppress(AttributeError, OSError):
            os.killpg(self._pid, signal.SIGKILL)
        forks.leave()
