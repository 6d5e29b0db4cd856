"""What this process has used so far. A forked child inherits it and adds to it."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Any

from ..places import package_of
from . import journal
from .journal import Fact
from .paths import is_within, join, stamp_of

#: Of a larger library, the version stands for the files.
_SMALL_LIBRARY_FILES = 30
_INPUTS = ("file", "exists", "dir", "stem", "env")


class Usage:
    """
    Beside the inputs, a fact is one of:

    - `code`, a project file with the first line of a function entered, or 0; `library`, a file
    - `whole`: functions were not watched
    - `output`, a path written; `made`, one that was not there; `generated`, such a file that ran
    - `database`, a file that native code holds, with its time
    - `blind` with a reason; `service`
    - `awaited` and `arrived`: the id of a Python process that was started, and that is recorded
    """

    def __init__(self) -> None:
        self.facts: set[Fact] = set()
        self.is_paused = False
        self.is_blind = False
        #: Whether a library is loaded that counts as a service for that alone. No parent may load it.
        self.has_loaded_client = False
        #: Where a journal may be kept. Without one, every child process is blind.
        self.folder: str | None = None
        self.journal: str | None = None
        self._before_journal: set[Fact] = set()

    def note(self, *fact: object) -> None:
        if fact not in self.facts:
            self.facts.add(fact)
            if self.journal:
                journal.append(self.journal, fact)

    def go_blind(self, reason: str) -> None:
        self.is_blind = True
        self.note("blind", reason)

    def use_service(self) -> None:
        self.go_blind("uses an outside service")
        self.note("service", "")

    def open_journal(self) -> bool:
        """Before a child process starts. Says whether that can be recorded."""
        if self.folder and not self.journal:
            path = join(self.folder, f"journal-{os.getpid()}")
            if not journal.create(path):
                return False
            self._before_journal = self.facts.copy()
            for fact in self._before_journal:
                if fact[0] == "made":
                    journal.append(path, fact)
            self.journal = path
        return self.journal is not None

    def report(self) -> dict[str, Any]:
        of: defaultdict[str, list[Any]] = defaultdict(list)
        for fact in self._pooled():
            of[fact[0]].append(fact[1] if len(fact) == 2 else fact[1:])
        if set(of["awaited"]) - set(of["arrived"]):
            of["blind"].append("starts a child process")

        generated = set(of["generated"])
        libraries = defaultdict(list)
        for path in set(of["library"]) - generated:
            libraries[package_of(path)].append(path)
        for paths in libraries.values():
            of["file"] += paths if len(paths) <= _SMALL_LIBRARY_FILES else []
        entered = defaultdict(list)
        for path, line in of["code"]:
            entered[path].append(line)
        return {
            "inputs": [(kind, subject) for kind in _INPUTS for subject in of[kind]],
            "code": [
                (path, None if of["whole"] else sorted(filter(None, lines)))
                for path, lines in entered.items()
                if path not in generated
            ],
            "outputs": of["output"] + [path for path, at in of["database"] if stamp_of(path) != at],
            "blind": min(of["blind"], default=None),
            "usesService": bool(of["service"]),
        }

    def _pooled(self) -> set[Fact]:
        """One process cannot tell what another has just made. What was read before that still counts."""
        own = self.facts.copy()
        if not self.journal:
            return own
        written = journal.read(self.journal)
        facts = own.difference(written) | self._before_journal
        made: set[str] = set()
        for fact in written:
            if fact[0] == "made":
                made.add(fact[1])
            elif not (fact[0] in (*_INPUTS, "code") and is_within(made, fact[1])):
                facts.add(fact)
        return facts
