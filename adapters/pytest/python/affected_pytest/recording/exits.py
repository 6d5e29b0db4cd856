"""Notes the ways out of a process. A fork or a run of this same Python is followed; all else is blind."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from ..places import OURS, Place, frames, place_of
from .files import Files
from .observed import observe_in_os
from .paths import exists, join, path_in
from .usage import Usage

#: Tells sitecustomize.py in a child the root, the journal and the environment.
_VARIABLE = b"AFFECTED_RECORD"
#: These ask the system about itself or clean up, and run nothing of the project's.
_SYSTEM_PROBES = ("platform", "ctypes.util", "uuid", "multiprocessing.resource_tracker")
#: After one of these, the journal may be out of reach.
_CONFINEMENTS = ("setuid", "seteuid", "setreuid", "setresuid", "chroot")


class Exits:
    def __init__(self, usage: Usage, files: Files, root: str) -> None:
        self._usage = usage
        self._files = files
        self._root = root
        self._python = os.path.realpath(sys.executable)
        self._bound: list[Any] = []
        #: Whether `os.environ` lacks something that a child would inherit.
        self.has_hidden_variables = False

    def start(self) -> dict[str, Callable[..., None]]:
        """Returns the handlers of audit events."""
        blind = ["os.system", "os.exec", "os.spawn", "os.posix_spawn"]
        if os.name == "posix":
            self._watch_fork_exec()
        else:
            blind.append("subprocess.Popen")
        observe_in_os(_CONFINEMENTS, lambda *_: self._lose_sight() if self._usage.journal else None)
        handlers: dict[str, Callable[..., None]] = {
            "socket.bind": lambda socket, _address: self._bound.append(socket),
            "socket.connect": self._connects,
            "os.fork": self._forks,
            "os.forkpty": self._forks,
        }
        for event in blind:
            handlers[event] = lambda *_: None if _is_probe() else self._lose_sight()
        return handlers

    def _watch_fork_exec(self) -> None:
        """subprocess and multiprocessing both come this way, which raises no audit event."""
        import _posixsubprocess

        original: Any = _posixsubprocess.fork_exec

        def fork_exec(*given: Any) -> Any:
            if self._usage.is_paused or _is_probe():
                return original(*given)
            programs, cwd, variables = given[1], given[4], given[5]
            is_known = variables is not None or not self.has_hidden_variables
            if not (is_known and self._is_python(programs, cwd) and self._usage.open_journal()):
                self._lose_sight()
                return original(*given)
            pid = original(*given[:5], self._with_recorder(variables), *given[6:])
            self._usage.note("awaited", pid)
            return pid

        vars(_posixsubprocess)["fork_exec"] = fork_exec
        if "subprocess" in sys.modules:
            vars(sys.modules["subprocess"]).update(_fork_exec=fork_exec, _USE_POSIX_SPAWN=False)

    def _is_python(self, programs: Sequence[bytes], cwd: Any) -> bool:
        """Whether the first that exists is this Python, or a script whose first line names it."""
        for program in programs:
            path = path_in(join(os.fsdecode(cwd or ""), os.fsdecode(program)))
            self._files.read("exists", path)
            if exists(path):
                with contextlib.suppress(OSError, ValueError):
                    if os.path.realpath(path) == self._python:
                        return True
                    with open(path, "rb") as script:
                        line = os.fsdecode(script.readline(4096))
                    return line[:2] == "#!" and os.path.realpath(line[2:].strip()) == self._python
                break
        return False

    def _with_recorder(self, given: Sequence[bytes] | None) -> list[bytes]:
        # Past the mapping, where this would count as reading every variable.
        inherited = vars(os.environb)["_data"]
        pairs = inherited.items() if given is None else (entry.split(b"=", 1) for entry in given)
        variables = dict(pairs)
        path = [os.fsencode(OURS), variables.get(b"PYTHONPATH")]
        variables[b"PYTHONPATH"] = b":".join(filter(None, path))
        variables[_VARIABLE] = os.fsencode(f"{self._root}\n{self._usage.journal}\n{sys.prefix}")
        return [name + b"=" + value for name, value in variables.items()]

    def _forks(self) -> None:
        if not _is_probe() and not self._usage.open_journal():
            self._lose_sight()

    def _lose_sight(self) -> None:
        self._usage.go_blind("starts a child process")

    def _connects(self, _socket: object, address: Any) -> None:
        if self._files.is_own(path_in(address)) or any(
            socket.fileno() >= 0 and _port_of(socket.getsockname()) == _port_of(address)
            for socket in self._bound
        ):
            return
        self._usage.use_service()


def _port_of(address: Any) -> object:
    return address[1] if isinstance(address, tuple) and len(address) > 1 else address


def _is_probe() -> bool:
    for frame in frames():
        if frame.f_globals.get("__name__") in _SYSTEM_PROBES:
            return True
        place = place_of(frame.f_code.co_filename)
        if place is Place.PROJECT:
            break
        # Libraries probe the machine when they are imported.
        if place is Place.LIBRARY and frame.f_code.co_name == "<module>":
            return frame.f_globals.get("__name__") != "__main__"
    return False
