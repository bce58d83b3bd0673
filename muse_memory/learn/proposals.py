"""From a signal to a proposal, given what is known already. Nothing here files."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.dry_run import is_dry_run
from muse_memory.extract import remarks, signals
from muse_memory.extract.signals import CERTAIN, Signal
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.hosts.event import ASSISTANT, USER
from muse_memory.hosts.slash_commands import typed_command
from muse_memory.store import queue
from muse_memory.store.queue import Proposal
from muse_memory.topics.compare import Comparison
from muse_memory.workspace import settled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.config import Config
    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace

# A proposal's source: the user's words, the assistant's, a failed command, or text from outside.
PROMPT, REPLY, FAILURE, OUTSIDE = "prompt", "reply", "session", "tool"


def signals_in(config: Config, role: str, text: str, question: str = "") -> list[Signal]:
    """What the hooks notice in one message. A tool's output is only ever read for errors."""
    if not config["capture_enabled"] or role not in (USER, ASSISTANT):
        return []
    # A host may log our own requests as the user's words.
    text = "\n".join(line for line in text.split("\n") if "muse-memory: " not in line)
    name, arguments = typed_command(text) if role == USER else ("", "")
    if name == "remember" and not arguments.startswith("--"):
        return signals.asked_for(arguments)
    if name:
        return []
    found = signals.in_prompt(text, question) if role == USER else signals.in_reply(text)
    return [signal for signal in found if importance(signal) >= config["capture_min_importance"]]


def passed_over(config: Config, role: str, text: str) -> list[dict[str, str]]:
    """Why the rest of a message is not taken. An empty `text` stands for all of it."""
    if not config["capture_enabled"]:
        reasons = [("", "capture_enabled is false")]
    elif role != USER:
        reasons = [("", "only the user's own words are filed")]
    elif name := typed_command(text)[0]:
        reasons = [] if name == "remember" else [("", "it is a slash command")]
    else:
        reasons = signals.passed_over(text)
    return [{"text": sentence, "reason": reason} for sentence, reason in reasons]


def importance(signal: Signal) -> int:
    return max(2, signal.strength)


def files_itself(config: Config, signal: Signal) -> bool:
    return signal.stands_alone and importance(signal) >= config["capture_auto_file_importance"]


def scope_for(ws: Workspace, *, everywhere: bool = False) -> Scope | None:
    """Never the shared scope, and `global` only on the user's word."""
    is_global = everywhere or ws.config["default_scope"] == GLOBAL
    wanted = (GLOBAL, PERSONAL) if is_global else (PERSONAL,)
    return next((scope for name in wanted for scope in ws.scopes if scope.name == name), None)


def proposed(
    ws: Workspace, scope: Scope, text: str, kind: str, importance: int, source: str
) -> Proposal:
    fields = {
        "id": queue.id_of(text),
        "text": text,
        "kind": kind,
        "importance": importance,
        "source": source,
        "queued_at": time.time(),
        "expires": time.time() + ws.config["proposal_ttl_days"] * 86_400,
    }
    return Proposal(scope, fields)


def from_user(
    ws: Workspace, signal: Signal, *, fresh: bool, insisted: bool = False, is_queued: bool = True
) -> Proposal | None:
    """None if it is no news. Only the user, saying it `fresh`, reopens what was settled."""
    scope = scope_for(ws, everywhere=signal.everywhere)
    if not scope or (not fresh and settled.is_settled(scope, signal.text)):
        return None
    proposal = proposed(ws, scope, signal.text, signal.kind, importance(signal), PROMPT)
    proposal.fresh, proposal.certain = fresh, files_itself(ws.config, signal)
    proposal.for_agent = not signal.stands_alone
    known = Comparison(ws, scope, signal.text)
    if known.duplicate():  # filing the user's repeat reinforces the topic
        return proposal if fresh and proposal.certain else None
    conflicts = known.conflicts(signal.kind)
    if proposal.certain and fresh:
        proposal.reverses = [conflict.ref for conflict in conflicts if conflict.clear]
    if not conflicts and signal.strength < CERTAIN and remarks.revises(signal.text):
        conflicts = known.spoken_against()
    if conflicts and not proposal.reverses and signal.strength > remarks.WEAK:
        proposal.note_conflict(conflicts[0].ref, conflicts[0].said)
        proposal.certain, proposal.for_agent = proposal.certain and fresh, False
    is_news = conflicts or insisted or scope.name == GLOBAL or not known.is_instructed()
    return proposal if is_news and not (is_queued and _joins_another(ws, proposal)) else None


def against_memory(ws: Workspace, prompt_sentences: list[str]) -> Signal | None:
    """A remark that takes back a stored topic, however little it looks like a statement."""
    scope = scope_for(ws)
    for sentence in filter(remarks.revises, prompt_sentences) if scope else ():
        if scope and Comparison(ws, scope, sentence).spoken_against():
            reason = "the user may have taken back a note"
            return Signal(sentence, "note", remarks.STRONG, reason)
    return None


def _joins_another(ws: Workspace, proposal: Proposal) -> bool:
    """Whether it only repeats a waiting proposal. What the user says afresh takes that one's place."""
    ours = Statement(proposal.text)
    stems = [term[:3] for term in ours.core]
    for earlier in queue.proposals(proposal.scope):
        might = 2 * sum(stem in earlier.text.lower() for stem in stems) >= len(stems)
        if not might or earlier.source != PROMPT:
            continue
        if is_alike(ours, Statement(earlier.text), ws.config["dedupe_threshold"]):
            if not proposal.fresh or earlier.filed:
                return True
            if earlier.id != proposal.id and not earlier.certain and not is_dry_run():
                proposal.importance = max(proposal.importance, earlier.importance)
                settled.settle_entry(earlier, lasting=False)
    return False
