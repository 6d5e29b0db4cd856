"""Forking, where it is safe."""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import random
import signal
import sys
import threading
import warnings
from typing import NoReturn

from .recording.recorder import Recorder

#: macOS's frameworks and patched event loops do not survive a fork.
_UNSAFE_MODULES = ("_scproxy", "objc", "gevent", "eventlet")

_exit, _listdir = os._exit, os.listdir
# This leaves a number in the generator's state, which only seeding clears.
random.gauss(0, 1)


def can_fork() -> bool:
    is_unsafe = any(name in sys.modules for name in _UNSAFE_MODULES)
    return hasattr(os, "fork") and threading.active_count() == 1 and not is_unsafe


def fork(recorder: Recorder) -> int:
    _flush()
    # Otherwise the child's first collection of garbage copies every page.
    gc.freeze()
    state = random.getstate()
    # Python warns of native threads too, such as those of a BLAS, which handle forks themselves.
    with recorder.paused(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pid = os.fork()
    if pid == 0:
        atexit._clear()
        # Python seeds a fork anew, which would undo a seed that was set on import.
        if state[-1] is None:
            random.setstate(state)
        else:
            random.gauss(0, 1)
    return pid


def descriptors(recorder: Recorder) -> set[str]:
    with recorder.paused(), contextlib.suppress(OSError):
        return set(_listdir("/dev/fd"))
    return set()


def clean_up() -> None:
    atexit._run_exitfuncs()
    _flush()


def leave() -> NoReturn:
    """Ends a forked process, with its own clean-up and without its parent's."""
    try:
        clean_up()
    finally:
        _exit(0)


def describe_exit(status: int) -> str:
    code = os.waitstatus_to_exitcode(status)
    return f"exited with code {code}" if code >= 0 else f"was ended by {signal.Signals(-code).name}"


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()
