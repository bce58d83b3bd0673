"""Asking the agent to word a lesson: it understands the conversation, and we do not."""

from __future__ import annotations

from muse_memory.config import GLOBAL
from muse_memory.extract.remarks import FAIR, STRONG, WEAK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.queue import Proposal
    from muse_memory.store.recurrence import Count, Recurrence

# A signal is followed up while less than this share of the project's recent turns had a request.
# So weak ones fill the quiet stretches, and cannot use up what the strong ones need.
_ROOM = {STRONG: 0.3, FAIR: 0.17, WEAK: 0.08}
MOST_IN_A_TURN = 3
MOST_FOREIGN = 3  # in a session, for messages whose wording we cannot judge
MOST_FOR_ONE_THING = 4

_GOOD_NOTE = (
    "text that stands alone and gives the reason, a short title, and a description in the words "
    "that someone would ask in"
)


def has_room(recurrence: Recurrence, strength: int) -> bool:
    return recurrence.share_asked < _ROOM[min(strength, STRONG)]


def is_due(count: Count) -> bool:
    """What the agent passed over is raised again only when it has recurred twice as often."""
    return count.asks < MOST_FOR_ONE_THING and count.sessions >= 2 * count.asked_at


def about_remark(proposal: Proposal, reason: str) -> str:
    request = (
        f"muse-memory: {reason}. If it will still hold in later sessions, on other tasks, call "
        f'memory_save with replaces="{proposal.id}", {_GOOD_NOTE}. Otherwise do nothing.'
    )
    return request + _about_scope(proposal)


def about_dispute(proposal: Proposal, said: str) -> str:
    return (
        f'muse-memory: the user may have taken back {proposal.contradicts} ("{said}"). If so, and not '
        f'just for this task, call memory_save with replaces="{proposal.id}" and what holds now, as '
        f"{_GOOD_NOTE}. That archives the old note. Otherwise do nothing."
    ) + _about_scope(proposal)


def about_failure(proposal: Proposal, reason: str) -> str:
    return (
        f"muse-memory: {reason}. If the cause lies in this project or machine, and not in the change "
        f'at hand, then once you know the fix call memory_save with replaces="{proposal.id}", text that '
        "says what to do next time and why (no absolute paths or details of this task), a short title, "
        "and a description in the words that someone would ask in. Otherwise do nothing."
    )


def about_command(proposal: Proposal) -> str:
    return f'muse-memory: when you save this, pass replaces="{proposal.id}" to memory_save.'


def _about_scope(proposal: Proposal) -> str:
    return " It will be saved for every project." if proposal.scope.name == GLOBAL else ""
