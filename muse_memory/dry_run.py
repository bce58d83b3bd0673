"""The one way to preview: inside `with DryRun()`, nothing is written, whatever is called.

The store treats every disk as read-only then, and each Change adds its diff instead of applying it.
Other threads go on writing.
"""

from __future__ import annotations

import _thread

_running: dict[int, DryRun] = {}


class DryRun:
    """`diff` is what would have been written. One that is not `wanted` does nothing."""

    def __init__(self, wanted: bool = True) -> None:
        self.diff = ""
        self._wanted = wanted

    def __enter__(self) -> DryRun:
        if self._wanted:
            _running.setdefault(_thread.get_ident(), self)
        return self

    def __exit__(self, *_: object) -> None:
        if _running.get(_thread.get_ident()) is self:
            del _running[_thread.get_ident()]


class ForReal:
    """Lifts a dry run, for upkeep without which it could not even look."""

    def __enter__(self) -> None:
        self._lifted = _running.pop(_thread.get_ident(), None)

    def __exit__(self, *_: object) -> None:
        if self._lifted:
            _running[_thread.get_ident()] = self._lifted


def is_dry_run() -> bool:
    return _thread.get_ident() in _running


def would(text: str) -> None:
    """Add to the account of the dry run that is under way."""
    _running[_thread.get_ident()].diff += text
