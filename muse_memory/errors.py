"""Failures that the user can act on. Each message says what is wrong and what to do."""

from __future__ import annotations


class UserError(Exception):
    """A refusal. `details` join the message in JSON output."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details


class UsageError(UserError):
    """The request itself is malformed."""


class ConflictError(UserError):
    """A file is no longer what the writer last saw."""


class BusyError(UserError):
    """Another writer kept the lock for too long."""
