"""Forking, where it is safe."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
import threading
import warnings
from typing import NoReturn

from .recording.recorder import Recorder

#: macOS's frameworks and patched event loops do not survive a fork.
_UNSAFE_MODULES = ("_scproxy", "objc", "gevent", "eventlet")

_exit = os._exit


def can_fork() -> bool:
    is_unsafe = any(name in sys.modules for name in _UNSAFE_MODULES)
    return hasattr(os, "fork") and threading.active_count() == 1 and not is_unsafe


def fork(recorder: Recorder) -> int:
    _flush()
    # Otherwise the child's first collection of garbage copies every page.
    gc.freeze()
    # Python warns of native threads too, such as those of a BLAS, which handle forks themselves.
    with recorder.paused(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pid = os.fork()
    if pid == 0:
        atexit._clear()
    return pid


def leave() -> NoReturn:
    """Ends a forked process, with its own clean-up and without its parent's."""
    try:
        atexit._run_exitfuncs()
        _flush()
    finally:
        _exit(0)


def describe_exit(status: int) -> str:
    code = os.waitstatus_to_exitcode(status)
    return f"exited with code {code}" if code >= 0 else f"was ended by {signal.Signals(-code).name}"


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()
