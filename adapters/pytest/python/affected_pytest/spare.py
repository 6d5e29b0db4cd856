"""A process that is forked while another file runs, and then waits for its own."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable

from . import forks
from .channel import Channel, Message
from .recording.recorder import Recorder


class Spare:
    def __init__(self, recorder: Recorder, work: Callable[[Channel, Message], None]) -> None:
        reports, report = os.pipe()
        orders, self._order = os.pipe()
        self.pid = forks.fork(recorder)
        if self.pid == 0:
            try:
                os.close(self._order)
                if order := Channel(orders).receive():
                    work(Channel(report), order)
            finally:
                forks.leave()
        os.close(report)
        os.close(orders)
        self.channel = Channel(reports)

    def start(self, order: Message) -> None:
        # If it is gone, its channel tells.
        with contextlib.suppress(BrokenPipeError):
            Channel(self._order).send(order)
        os.close(self._order)

    def dismiss(self) -> None:
        os.close(self._order)
        os.close(self.channel.descriptor)
