"""pytest's capture of output, in processes that run side by side."""

from __future__ import annotations

import os
import tempfile

import pytest


def separate(config: pytest.Config) -> None:
    """A fork inherits the files that output goes to. They are swapped under the objects that hold them."""
    captures = getattr(config.pluginmanager.getplugin("capturemanager"), "_global_capturing", None)
    for name in ("out", "err"):
        capture = getattr(captures, name, None)
        if capture is not None and hasattr(capture, "targetfd"):
            with tempfile.TemporaryFile() as fresh:
                os.dup2(fresh.fileno(), capture.tmpfile.fileno(), inheritable=False)
