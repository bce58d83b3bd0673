"""Failures that the user can act on. Each message says what is wrong and what to do."""

from __future__ import annotations


class Remedy:
    """A command that would help. As text it is worded for the command line; others reword it."""

    def __init__(self, command: str, operand: str = "", *, lead: str = "see") -> None:
        self.command, self.operand, self.lead = command, operand, lead

    def __str__(self) -> str:
        program = "" if self.command.startswith("/") else "muse-memory "
        return f"{self.lead}: {program}{self.command} {self.operand}".rstrip()


class UserError(Exception):
    """A refusal. `details` join the message in JSON output."""

    def __init__(self, problem: str, remedy: Remedy | str = "", **details: object) -> None:
        super().__init__(f"{problem}; {remedy}" if remedy else problem)
        self.problem, self.remedy, self.details = problem, remedy, details


class UsageError(UserError):
    """The request itself is malformed."""


class ConflictError(UserError):
    """A file is no longer what the writer last saw."""


class BusyError(UserError):
    """Another writer kept the lock for too long."""
