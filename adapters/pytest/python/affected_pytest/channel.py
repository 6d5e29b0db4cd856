"""Lines of JSON over a file descriptor: to the daemon, or from a forked child to its parent."""

from __future__ import annotations

import json
import os
from collections import deque
from typing import Any

Message = dict[str, Any]

# Tests replace these.
_read, _write, _dumps, _loads = os.read, os.write, json.dumps, json.loads


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.messages: deque[Message] = deque()
        self._partial = b""

    @classmethod
    def from_environment(cls) -> Channel:
        """The channel that Node.js opens to a child. The tests' own children must not see it."""
        descriptor = int(os.environ.pop("NODE_CHANNEL_FD"))
        os.environ.pop("NODE_CHANNEL_SERIALIZATION_MODE", None)
        os.set_inheritable(descriptor, False)
        os.set_blocking(descriptor, True)
        return cls(descriptor)

    def fileno(self) -> int:
        return self.descriptor

    def send(self, message: Message) -> None:
        data = memoryview(_dumps(message).encode() + b"\n")
        while data:
            data = data[_write(self.descriptor, data) :]

    def reply(self, call: Message, kind: str, value: object = None) -> None:
        self.send({"id": call["id"], "type": kind, "value": value})

    def fill(self) -> bool:
        """Reads once. Says whether the other side is still there."""
        chunk = _read(self.descriptor, 1 << 20)
        *lines, self._partial = (self._partial + chunk).split(b"\n")
        self.messages.extend(_loads(line) for line in lines)
        return bool(chunk)

    def receive(self) -> Message | None:
        while not self.messages:
            if not self.fill():
                return None
        return self.messages.popleft()
