"""Checks that this interpreter can serve, before anything that needs pytest is imported."""

from __future__ import annotations

import os
import sys

from .channel import Channel, Message
from .sources import prefer_local


def main() -> None:
    channel = Channel.from_environment()
    opening = channel.receive()
    if opening is None:
        return
    trouble = _prepare(opening["argument"])
    if trouble:
        channel.reply(opening, "result", {"trouble": trouble})
    else:
        from .parent import serve

        serve(channel, opening)


def _prepare(request: Message) -> str | None:
    # As in an active environment, tests find its `python` and its commands by name.
    if sys.prefix != sys.base_prefix:
        folders = [os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)]
        os.environ["PATH"] = os.pathsep.join(folders)
    compiled = prefer_local(request["packages"], request["others"], request["root"])
    try:
        import pytest
    except Exception as error:
        return f"pytest cannot be imported: {error}"
    if not 7 <= int(pytest.__version__.partition(".")[0]) <= 9:
        return f"pytest {pytest.__version__} is not supported (7 to 9 are)"
    if compiled:
        return f"{compiled[0]} is imported from a compiled copy, not from this checkout; install it here as editable"
    return None
