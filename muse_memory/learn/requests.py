"""The texts that ask the agent to save a lesson in its own words."""

from __future__ import annotations

from muse_memory.config import GLOBAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.queue import Proposal

_GOOD_NOTE = "text (stands alone, says why), title (short), description (as someone would ask), guard (if any)"


def about_remark(proposal: Proposal, reason: str) -> str:
    return (
        f"muse-memory: {reason}. If that teaches something for other tasks, call memory_save with "
        f'replaces="{proposal.id}", {_GOOD_NOTE}. Otherwise do nothing.{_about_scope(proposal)}'
    )


def about_dispute(proposal: Proposal, said: str) -> str:
    return (
        f'muse-memory: the user may have taken back {proposal.contradicts} ("{said}"). If so, and not '
        f'just for this task, save what holds now: call memory_save with replaces="{proposal.id}", '
        f"{_GOOD_NOTE}. That archives the old note. Otherwise do nothing.{_about_scope(proposal)}"
    )


def about_failure(proposal: Proposal, reason: str) -> str:
    return (
        f"muse-memory: {reason}. If it could recur on another task, then once you know the fix call "
        f'memory_save with replaces="{proposal.id}", {_GOOD_NOTE}. Leave out absolute paths and this '
        "task's details. Otherwise do nothing."
    )


def about_command(proposal: Proposal) -> str:
    return f'muse-memory: when you save this, pass replaces="{proposal.id}" to memory_save.'


def _about_scope(proposal: Proposal) -> str:
    return " It will be saved for every project." if proposal.scope.name == GLOBAL else ""
