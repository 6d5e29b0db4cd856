"""Exceptions as plain data. The daemon makes the summary."""

from __future__ import annotations

import linecache
import re
import sys
import traceback

from .channel import Message
from .places import Place, place_of

_TEXT_KEPT = 20_000
_FRAMES_KEPT = 30
_IN_CONFIG = re.compile(
    r"(?P<path>.+\.(ini|cfg|toml)):(?P<ini_line>\d*):? (?P<problem>.*?)( \(at line (?P<toml_line>\d+),.*)?$"
)


def keep_hints_from_importing() -> None:
    """
    To format the error of a missing module, Python 3.15 imports its package. If that import is
    what failed, formatting raises too, and pytest dies without a word on the cause.
    """
    name = "_find_incompatible_extension_module"
    find = getattr(traceback, name, None)

    def find_if_loaded(module: str | None) -> object:
        package = (module or "").rpartition(".")[0]
        return find(module) if find and (not package or package in sys.modules) else None

    if find:
        setattr(traceback, name, find_if_loaded)


def describe(error: BaseException) -> Message:
    # pytest wraps what goes wrong in an import.
    while type(error).__name__ in ("CollectError", "ConftestImportFailure") and (
        cause := error.__cause__ or error.__context__
    ):
        error = cause
    walked = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    text = "".join(traceback.format_exception_only(type(error), error))
    if isinstance(error, SyntaxError) and error.filename:
        walked.append((error.filename, error.lineno or 1, "<module>"))
        text = f"{type(error).__name__}: {error.msg}"
    elif type(error).__name__ == "UsageError" and (config := _IN_CONFIG.match(str(error))):
        line = config["ini_line"] or config["toml_line"]
        walked.append((config["path"], int(line or 1), "<module>"))
        text = f"pytest cannot read its config: {config['problem']}"
    own = [frame for frame in walked if place_of(frame[0]) is Place.PROJECT]
    return {
        "text": text[:_TEXT_KEPT],
        "frames": [
            {
                "path": path,
                "line": line or 0,
                "function": name,
                "source": linecache.getline(path, line or 0).strip(),
            }
            for path, line, name in [*own[:1], *own[1:][-_FRAMES_KEPT:]]
        ],
    }


def from_text(text: str, path: str | None = None, line: int | None = None) -> Message:
    frames = [{"path": path, "line": line, "function": "", "source": ""}] if path and line else []
    return {"text": text[:_TEXT_KEPT], "frames": frames}
