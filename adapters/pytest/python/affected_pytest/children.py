"""Gives each test file a forked process of its own, for as long as that is cheap and safe."""

from __future__ import annotations

import contextlib
import os
import select
import shutil
import signal
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import pytest

from . import capture, errors, forks
from .channel import Channel, Message
from .imports import Imports
from .lanes import Lanes
from .recording.recorder import Recorder
from .results import Results

#: Session fixtures that take longer are set up once, for all the remaining files.
_COSTLY_SECONDS = 0.2
#: With fewer files to go, importing for them saves nothing.
_WORTH_ADOPTING = 3
#: A test's own children can hold its pipe open, so its exit is also polled for.
_POLL_SECONDS = 0.2


@dataclass
class _Child:
    pid: int
    channel: Channel
    lane: int
    temp: str
    remaining: list[str]
    file: str | None = None
    test: str = ""
    has_shared: bool = False
    #: Whether another ran at the same time, and whether that touched something shared.
    had_company: bool = False
    was_exposed: bool = False


class Children:
    def __init__(
        self,
        session: pytest.Session,
        recorder: Recorder,
        imports: Imports,
        emit: Callable[[Message], None],
        request: Message,
    ) -> None:
        self._session = session
        self._recorder = recorder
        self._imports = imports
        self._emit = emit
        self._lanes = Lanes(request)
        self._results = Results(session, recorder, imports, request)
        self._running: dict[int, _Child] = {}
        self._leaving: list[int] = []
        self._temp = os.environ["PYTEST_DEBUG_TEMPROOT"]
        #: The way to the daemon from this process, be it the session or one of its children.
        self.send: Callable[[Message], None] = emit

    def run(self) -> None:
        # A blind process leaves nothing for isolation to gain.
        self._lanes.shares_processes |= self._recorder.usage.is_blind
        try:
            while self._lanes.waiting or self._running:
                self._start_more()
                self._listen()
        except KeyboardInterrupt:
            for child in self._running.values():
                os.kill(child.pid, signal.SIGINT)
            for child in list(self._running.values()):
                os.waitpid(child.pid, 0)
                self._clear_after(child)
            raise
        finally:
            self._reap(0)

    def _start_more(self) -> None:
        lanes = self._lanes
        # Every fork would inherit what a conftest.py has opened.
        if self._recorder.usage.has_shared:
            lanes.narrow()
        if forks.can_fork():
            while taken := lanes.take(self._running):
                self._start(*taken)
        elif lanes.waiting and not self._running:
            paths, lanes.waiting = lanes.waiting, []
            self._recorder.usage.folder = self._temp
            self._results.run(paths, self.send)

    def _start(self, lane: int, paths: list[str]) -> None:
        with self._recorder.paused():
            temp = tempfile.mkdtemp(prefix="", dir=self._temp)
        reader, writer = os.pipe()
        pid = forks.fork(self._recorder)
        if pid == 0:
            self._be_child(Channel(writer), paths, lane, temp)
        os.close(writer)
        self._running[lane] = _Child(pid, Channel(reader), lane, temp, paths)
        self._note_company()

    def _note_company(self) -> None:
        if len(self._running) > 1 and not self._lanes.are_workers:
            for child in self._running.values():
                child.had_company = True
                child.was_exposed |= any(
                    other.has_shared for other in self._running.values() if other is not child
                )

    def _be_child(self, channel: Channel, paths: list[str], lane: int, temp: str) -> NoReturn:
        self.send = channel.send
        own_pid = os.getpid()
        session: Any = self._session
        usage, lanes = self._recorder.usage, self._lanes

        def on_shared() -> None:
            channel.send({"type": "shared"})
            if lane > 0:
                forks.drop()

        try:
            usage.folder = os.environ["PYTEST_DEBUG_TEMPROOT"] = temp
            self._recorder.files.private.add(temp)
            if not lanes.are_workers:
                usage.on_shared = on_shared
            elif lanes.count > 1:
                _act_as_xdist_worker(session.config, lane, lanes.count)
            if lane > 0:
                capture.separate(session.config)
            self._imports.forget()
            try:
                self._results.run(paths, channel.send)
            finally:
                session._setupstate.teardown_exact(None)
            usage.on_shared = lambda: None
            seconds = self._results.shared_fixture_seconds
            libraries = [] if usage.has_loaded_client else self._imports.libraries()
            channel.send({"type": "done", "fixtureSeconds": seconds, "libraries": libraries})
        except BaseException as error:
            traceback.print_exc()
            if os.getpid() == own_pid:
                channel.send({"type": "gave up", **errors.describe(error)})
        finally:
            forks.leave()

    def _listen(self) -> None:
        channels = [child.channel for child in self._running.values()]
        ready = select.select(channels, [], [], _POLL_SECONDS)[0] if channels else []
        for lane, child in sorted(self._running.items()):
            channel = child.channel
            is_open = lane in self._running and (channel not in ready or channel.fill())
            while channel.messages and lane in self._running:
                self._handle(child, channel.messages.popleft())
            if lane in self._running and (not is_open or not ready):
                pid, status = os.waitpid(child.pid, os.WNOHANG if is_open else 0)
                if pid != 0:
                    self._crashed(child, errors.from_text(f"Python {forks.describe_exit(status)}"))

    def _handle(self, child: _Child, message: Message) -> None:
        kind = message["type"]
        if kind == "at":
            child.test = message["test"]
        elif kind == "gave up":
            os.waitpid(child.pid, 0)
            self._crashed(child, message)
        elif kind == "done":
            self._clear_after(child)
            self._learn(message)
        elif kind == "shared":
            self._shared(child)
        elif kind == "ended" and message["failures"] and _is_doubtful(child, message["isNative"]):
            self._retry_alone(child)
        else:
            if kind == "started":
                child.file, child.test = message["file"], ""
            elif kind == "ended" and message["file"] in child.remaining:
                child.remaining.remove(message["file"])
            self._emit(message)

    def _shared(self, child: _Child) -> None:
        if child.lane == 0:
            child.has_shared = True
            self._note_company()
        else:
            self._lanes.keep_to_first_lane(child.remaining)
            self._clear_after(child)
            self._put_back(child)

    def _retry_alone(self, failed: _Child) -> None:
        """The rest of the run keeps to one lane, so no other failure needs this."""
        self._lanes.narrow()
        for child in [other for other in self._running.values() if other.lane > 0]:
            if child is not failed:
                os.kill(child.pid, signal.SIGKILL)
                self._clear_after(child)
                self._put_back(child)
        self._put_back(failed)

    def _put_back(self, child: _Child) -> None:
        for path in child.remaining:
            self._emit({"type": "postponed", "file": path})
        self._lanes.put_back(child.remaining)
        child.remaining = []

    def _crashed(self, child: _Child, error: Message) -> None:
        self._clear_after(child)
        if _is_doubtful(child, is_native=True):
            self._retry_alone(child)
            return
        if child.file in child.remaining:
            child.remaining.remove(child.file)
            failure = {**error, "name": child.test, "output": ""}
            self._emit({"type": "crashed", "file": child.file, "failure": failure})
        else:
            # It died while collecting them all; only isolation shows which one did it.
            self._lanes.shares_processes = False
        self._lanes.put_back(child.remaining)

    def _clear_after(self, child: _Child) -> None:
        del self._running[child.lane]
        os.close(child.channel.descriptor)
        with self._recorder.paused():
            shutil.rmtree(child.temp, ignore_errors=True)
        self._reap(os.WNOHANG)
        self._leaving.append(child.pid)

    def _reap(self, options: int) -> None:
        """Children are waited for only at the end, so that their exits delay nothing."""
        for pid in self._leaving[:]:
            with contextlib.suppress(ChildProcessError):
                if os.waitpid(pid, options)[0] == 0:
                    continue
            self._leaving.remove(pid)

    def _learn(self, done: Message) -> None:
        if done["libraries"]:
            self._emit({"type": "imported", "names": done["libraries"]})
        self._lanes.shares_processes |= done["fixtureSeconds"] > _COSTLY_SECONDS
        if len(self._lanes.waiting) >= _WORTH_ADOPTING:
            self._imports.adopt(done["libraries"])


def _is_doubtful(child: _Child, is_native: bool) -> bool:
    """Whether another lane could be to blame for a failure. Native code shares things unseen."""
    return child.was_exposed or (child.had_company and is_native)


def _act_as_xdist_worker(config: Any, worker: int, workers: int) -> None:
    """Projects that use xdist give each worker its own database or port by these."""
    run_id = f"{os.getppid():032x}"
    config.workerinput = {"workerid": f"gw{worker}", "workercount": workers, "testrunuid": run_id}
    config.workeroutput = {}
    os.environ.update(
        PYTEST_XDIST_WORKER=f"gw{worker}",
        PYTEST_XDIST_WORKER_COUNT=str(workers),
        PYTEST_XDIST_TESTRUNUID=run_id,
    )
