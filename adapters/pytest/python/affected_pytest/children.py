"""Gives each test file a forked process of its own, for as long as that is cheap and safe."""

from __future__ import annotations

import contextlib
import os
import select
import shutil
import signal
import tempfile
import traceback
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pytest

from . import capture, errors, forks
from .channel import Channel, Message
from .hoisting import Hoisting, Unhoistable
from .imports import Imports
from .recording.recorder import Recorder
from .results import Results
from .spare import Spare

#: Session fixtures that take longer are set up once, for all the remaining files.
_COSTLY_SECONDS = 0.2
#: A file that takes longer to collect may share its imports with the next.
_SLOW_COLLECTION_SECONDS = 0.05
#: With fewer files to go, importing for them saves nothing.
_WORTH_ADOPTING = 3
#: A test's own children can hold its pipe open, so its exit is also polled for.
_POLL_SECONDS = 0.2


@dataclass
class _Child:
    pid: int
    channel: Channel
    worker: int
    temp: str
    remaining: list[str]
    file: str | None = None
    test: str = ""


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
        self._results = Results(session, recorder, imports, request)
        self._workers: int = request["workers"]
        self._queue: deque[str] = deque(request["files"])
        self._running: dict[Channel, _Child] = {}
        plugins = session.config.pluginmanager.get_plugins()
        # Under xdist, each worker's import picks a database or a port of its own.
        hoists = request["hoists"] and self._workers == 1
        self._hoisting = Hoisting(recorder, plugins) if hoists else None
        self._spare: Spare | None = None
        self._leaving: list[int] = []
        self._temp = os.environ["PYTEST_DEBUG_TEMPROOT"]
        # Plain order takes one process, and a blind one leaves nothing for isolation to gain.
        self._shares = "last" in request or recorder.usage.is_blind
        #: The way to the daemon from this process, be it the session or one of its children.
        self.send: Callable[[Message], None] = emit

    def run(self) -> None:
        try:
            while self._queue or self._running:
                while self._queue and len(self._running) < self._workers:
                    self._start()
                if self._queue and not self._spare and forks.can_fork():
                    self._spare = Spare(self._recorder, self._be_child)
                self._listen()
        except Unhoistable:
            self._emit({"type": "unhoistable"})
            self._queue.clear()
            while self._running:
                self._listen()
        except KeyboardInterrupt:
            for child in self._running.values():
                os.kill(child.pid, signal.SIGINT)
            for child in self._running.values():
                os.waitpid(child.pid, 0)
                self._clear_after(child)
            raise
        finally:
            self._dismiss_spare()
            self._reap()

    def _start(self) -> None:
        can_fork = forks.can_fork()
        idle = 1 if not can_fork else self._workers - len(self._running)
        count = max(len(self._queue) // idle, 1) if self._shares or not can_fork else 1
        paths = [self._queue.popleft() for _ in range(count)]
        if not can_fork:
            self._recorder.usage.folder = self._temp
            self._results.run(paths, self.send)
            return

        worker = min(set(range(self._workers)) - {child.worker for child in self._running.values()})
        with self._recorder.paused():
            temp = tempfile.mkdtemp(prefix="", dir=self._temp)
        spare = self._spare or Spare(self._recorder, self._be_child)
        self._spare = None
        spare.start({"paths": paths, "worker": worker, "temp": temp})
        self._running[spare.channel] = _Child(spare.pid, spare.channel, worker, temp, paths)

    def _dismiss_spare(self) -> None:
        if self._spare:
            self._spare.dismiss()
            self._leaving.append(self._spare.pid)
            self._spare = None

    def _be_child(self, channel: Channel, order: Message) -> None:
        self.send = channel.send
        own_pid = os.getpid()
        session: Any = self._session
        usage = self._recorder.usage
        inherited = forks.descriptors(self._recorder)
        try:
            usage.folder = os.environ["PYTEST_DEBUG_TEMPROOT"] = order["temp"]
            if self._workers > 1:
                _act_as_xdist_worker(session.config, order["worker"], self._workers)
                capture.separate(session.config)
            self._imports.forget()
            try:
                self._results.run(order["paths"], channel.send)
            finally:
                session._setupstate.teardown_exact(None)
            done = {
                "fixtureSeconds": self._results.shared_fixture_seconds,
                "collectionSeconds": self._results.collection_seconds,
                "libraries": [] if usage.has_loaded_client else self._imports.libraries(),
            }
            forks.clean_up()
            is_holding = not inherited or forks.descriptors(self._recorder) != inherited
            channel.send({"type": "done", "isHolding": is_holding, **done})
        except BaseException as error:
            traceback.print_exc()
            if os.getpid() == own_pid:
                channel.send({"type": "gave up", **errors.describe(error)})

    def _listen(self) -> None:
        ready = (
            select.select(list(self._running), [], [], _POLL_SECONDS)[0] if self._running else []
        )
        for channel, child in list(self._running.items()):
            is_open = channel not in ready or channel.fill()
            while channel.messages and channel in self._running:
                self._handle(child, channel.messages.popleft())
            if channel in self._running and (not is_open or not ready):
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
            del self._running[child.channel]
            # A port or a lock is free for the next file only once this process has gone.
            if message["isHolding"]:
                self._reap()
            self._learn(message)
        else:
            if kind == "started":
                child.file, child.test = message["file"], ""
            elif kind == "ended" and message["file"] in child.remaining:
                child.remaining.remove(message["file"])
            self._emit(message)

    def _crashed(self, child: _Child, error: Message) -> None:
        self._clear_after(child)
        del self._running[child.channel]
        culprit = child.file if child.file in child.remaining else None
        if culprit:
            child.remaining.remove(culprit)
            self._emit(
                {
                    "type": "crashed",
                    "file": culprit,
                    "failure": {**error, "name": child.test, "output": ""},
                }
            )
        else:
            # It died while collecting them all; only isolation shows which one did it.
            self._shares = False
        self._queue.extendleft(reversed(child.remaining))

    def _clear_after(self, child: _Child) -> None:
        os.close(child.channel.descriptor)
        with self._recorder.paused():
            shutil.rmtree(child.temp, ignore_errors=True)
        self._reap()
        self._leaving.append(child.pid)

    def _reap(self) -> None:
        """A child is waited for only after the next one, so that its exit delays nothing."""
        while self._leaving:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self._leaving.pop(), 0)

    def _learn(self, done: Message) -> None:
        if done["libraries"]:
            self._emit({"type": "imported", "names": done["libraries"]})
        self._shares = self._shares or done["fixtureSeconds"] > _COSTLY_SECONDS
        if len(self._queue) < _WORTH_ADOPTING:
            return
        if done["libraries"]:
            self._dismiss_spare()
            self._imports.adopt(done["libraries"])
        is_slow = done["collectionSeconds"] > _SLOW_COLLECTION_SECONDS
        if is_slow and self._hoisting and not self._shares and self._hoisting.advance(self._queue):
            self._dismiss_spare()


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
