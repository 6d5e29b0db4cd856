"""Splits source files into outlines and bodies, in the project's own version of Python."""

import base64
import gc

from affected_pytest.channel import Channel
from affected_pytest.shape import parts_of

# A syntax tree has no cycles, and looking for them doubles the time to parse.
gc.disable()
channel = Channel.from_environment()
while call := channel.receive():
    channel.reply(call, "result", parts_of(base64.b64decode(call["argument"])))
