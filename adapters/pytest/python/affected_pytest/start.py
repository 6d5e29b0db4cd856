"""Checks that this interpreter can serve, before anything that needs pytest is imported."""

from __future__ import annotations

from .channel import Channel
from .sources import prefer_local


def main() -> None:
    channel = Channel.from_environment()
    opening = channel.receive()
    if opening is None:
        return
    request = opening["argument"]
    compiled = prefer_local(request["packages"], request["others"], request["root"])
    try:
        import pytest
    except Exception as error:
        channel.reply(opening, "result", {"trouble": f"pytest cannot be imported: {error}"})
        return
    if not 7 <= int(pytest.__version__.partition(".")[0]) <= 9:
        channel.reply(
            opening,
            "result",
            {"trouble": f"pytest {pytest.__version__} is not supported (7 to 9 are)"},
        )
    elif compiled:
        channel.reply(
            opening,
            "result",
            {
                "trouble": f"{compiled[0]} is imported from a compiled copy, not from this checkout; install it here as editable"
            },
        )
    else:
        from .parent import serve

        serve(channel, opening)
