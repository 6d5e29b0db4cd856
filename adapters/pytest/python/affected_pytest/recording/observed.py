"""Watches built-in functions that raise no audit event."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any


class _Observed:
    """Unlike a `def`, it does not turn into a method in a class."""

    def __init__(self, original: Callable[..., Any], observe: Callable[..., None]) -> None:
        self.__wrapped__ = original
        self.__name__ = self.__qualname__ = original.__name__
        self.__module__ = "os"
        self._observe = observe

    def __reduce__(self) -> str:
        return self.__name__

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        self._observe(*arguments, **options)
        return self.__wrapped__(*arguments, **options)


def observe_in_os(names: tuple[str, ...], observe: Callable[..., None]) -> None:
    for name in filter(vars(os).__contains__, names):
        original = getattr(os, name)
        observed = _Observed(original, observe)
        setattr(os, name, observed)
        for supported in (
            os.supports_fd,
            os.supports_dir_fd,
            os.supports_follow_symlinks,
            os.supports_effective_ids,
        ):
            if original in supported:
                supported.add(observed)
