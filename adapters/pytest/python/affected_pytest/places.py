"""Whose code a file holds."""

from __future__ import annotations

import enum
import os
import re
import sys
from collections.abc import Iterator
from types import FrameType

_STANDARD = os.path.dirname(os.__file__) + os.sep
OURS = os.path.dirname(os.path.dirname(__file__)) + os.sep
_INSTALLED = re.compile(r"[\\/](?:site|dist)-packages[\\/]([^\\/.]*)")
_RUNNER = {"pytest", "_pytest", "pluggy", "iniconfig", "py", "importlib_metadata", "pygments"}

#: The user's code that has no file of its own.
_WRITTEN_IN_TESTS = ("<doctest ", "<skipif ", "<xfail ")
#: `py.path`, which ships with pytest but works for whoever calls it.
_PATH_LIBRARY = os.path.join("_pytest", "_py", "")
#: Hypothesis reads all loaded source for constants, which only steer its random choices.
_CONSTANT_FINDER = os.path.join("hypothesis", "internal", "constants_ast.py")

# Tests remove this.
_getframe = sys._getframe


class Place(enum.Enum):
    #: Python's own code, and code that has no file.
    STANDARD = enum.auto()
    #: pytest and this plugin.
    RUNNER = enum.auto()
    LIBRARY = enum.auto()
    PROJECT = enum.auto()


_places: dict[str, Place] = {}


def place_of(filename: str) -> Place:
    place = _places.get(filename)
    if place is None:
        place = _places[filename] = _classify(filename)
    return place


def package_of(filename: str) -> str | None:
    """The top-level name under which an installed file is imported."""
    match = _INSTALLED.search(filename)
    return match[1] if match else None


def _classify(filename: str) -> Place:
    package = package_of(filename)
    if package in _RUNNER or filename.startswith(OURS) or filename.endswith(_CONSTANT_FINDER):
        return Place.RUNNER
    if package is not None:
        return Place.LIBRARY
    return (
        Place.STANDARD if filename.startswith(("<", _STANDARD)) or not filename else Place.PROJECT
    )


def frames() -> Iterator[FrameType]:
    """The stack, from the innermost frame that is not the recorder's."""
    frame: FrameType | None = _getframe(1)
    while frame and frame.f_code.co_filename.startswith(OURS):
        frame = frame.f_back
    while frame:
        yield frame
        frame = frame.f_back


def caller() -> Place:
    """On whose behalf the standard library is working."""
    for frame in frames():
        filename = frame.f_code.co_filename
        if filename.startswith(_WRITTEN_IN_TESTS):
            return Place.PROJECT
        place = place_of(filename)
        if place is not Place.STANDARD and _PATH_LIBRARY not in filename:
            return place
    # A thread that was handed a standard function.
    return Place.PROJECT
