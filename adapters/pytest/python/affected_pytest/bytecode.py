"""Spares each fork from compiling the whole project where Python is told to write no bytecode."""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

from .recording.recorder import Recorder

# Tests replace these.
_open, _replace = open, os.replace


def keep_in(folder: str, recorder: Recorder) -> None:
    """Code is found by its source's bytes, so none can be stale."""
    loader: Any = SourceFileLoader
    compile_source = loader.source_to_code

    def source_to_code(self: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        # Loaders that rewrite code are left alone.
        if type(self) is not SourceFileLoader or not isinstance(data, bytes) or options:
            return compile_source(self, data, path, *more, **options)
        entry = os.path.join(folder, hashlib.sha256(os.fsencode(path) + data).hexdigest())
        with recorder.paused(), contextlib.suppress(OSError), _open(entry, "rb") as kept:
            return marshal.loads(kept.read())
        code = compile_source(self, data, path, *more)
        with recorder.paused(), contextlib.suppress(OSError):
            with _open(f"{entry}.{os.getpid()}", "wb") as draft:
                draft.write(marshal.dumps(code))
            _replace(draft.name, entry)
        return code

    if sys.dont_write_bytecode:
        loader.source_to_code = source_to_code
