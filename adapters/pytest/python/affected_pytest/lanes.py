"""
Decides which files run when. Lane 0 runs anything, one process at a time, as a plain run would. Each
other lane runs a file only for as long as it touches nothing that another could, unless the project
uses xdist and so allows more.
"""

from __future__ import annotations

from collections.abc import Collection

from .channel import Message


class Lanes:
    def __init__(self, request: Message) -> None:
        self.waiting: list[str] = list(request["files"])
        self.count: int = request["lanes"]
        self.are_workers: bool = request["areWorkers"]
        #: Whether the files that wait go into as few processes as there can be.
        self.shares_processes = "last" in request
        self._for_first_lane = set(request["sharing"])

    def take(self, busy: Collection[int]) -> tuple[int, list[str]] | None:
        """A free lane, and the files for its next process."""
        free = [lane for lane in range(self.count) if lane not in busy]
        if not free or not self.waiting:
            return None
        if self.are_workers:
            paths = self.waiting[
                : max(len(self.waiting) // len(free), 1) if self.shares_processes else 1
            ]
        elif self.shares_processes:
            paths = [] if busy else self.waiting[:]
        elif self.count == 1:
            paths = [] if busy else self.waiting[:1]
        else:
            is_first = free[0] == 0
            fitting = (path for path in self.waiting if (path in self._for_first_lane) == is_first)
            path = next(fitting, self.waiting[0] if is_first else None)
            paths = [path] if path else []
        for path in paths:
            self.waiting.remove(path)
        return (free[0], paths) if paths else None

    def put_back(self, paths: list[str]) -> None:
        self.waiting[:0] = paths

    def keep_to_first_lane(self, paths: list[str]) -> None:
        self._for_first_lane.update(paths)

    def narrow(self) -> None:
        if not self.are_workers:
            self.count = 1
