"""Starts the recorder in a Python process that a test began, and leaves that process as it found it."""

import os
import sys


def _record() -> None:
    root, journal, prefix = os.environ.pop("AFFECTED_RECORD").split("\n")
    others = os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]
    if others:
        os.environ["PYTHONPATH"] = others
    # Tests start a process to see what an import loads. The one that is kept holds a watch.
    loaded = {*sys.modules, "_posixsubprocess"}
    try:
        from affected_pytest.recording.recorder import Recorder

        # Another environment has other packages, so it stays unrecorded.
        if prefix == sys.prefix:
            Recorder(root).join(journal)
    finally:
        for name in sys.modules.keys() - loaded:
            del sys.modules[name]


try:
    _record()
finally:
    sys.path.remove(os.path.dirname(__file__))
# Python goes on to the user's own, and says nothing if there is none.
del sys.modules[__name__]
__import__(__name__)
