"""Learning from messages. Everything here only queues; `reviewing` files."""

from __future__ import annotations

import time

from muse_memory.extract import extract
from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.hosts.event import ASSISTANT, EDIT, INTERNAL, TOOL, USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.signals import Capture
    from muse_memory.store.queue import Proposal
    from muse_memory.config import Config
    from muse_memory.hosts.event import Event, ToolCall
    from muse_memory.service.workspace import Workspace
    from muse_memory.store.scope import Scope

SOURCES = {USER: "prompt", ASSISTANT: "reply", TOOL: "tool"}
# Output that involves any of these is memory or instructions already.
_NOT_NEWS = (
    *("muse-memory", "muse_memory", "muse/memory", ".agents/memory", "MEMORY.md"),
    *("AGENTS.md", "CLAUDE.md", "SKILL.md"),
)


def has_private(text: str) -> bool:
    return "<" in text and "<private>" in text.lower()


def without_private(text: str) -> str:
    if not has_private(text):
        return text
    from muse_memory.extract import prose

    return prose.without_private(text)


def captures_in(config: Config, role: str, text: str) -> list[Capture]:
    """What the hooks take from one message. `extract` shows the same."""
    if not config["capture_enabled"]:
        return []
    text = without_private(text)
    if "muse-memory: " in text:  # our own requests, which a host may log as the user's words
        text = "\n".join(line for line in text.split("\n") if "muse-memory: " not in line)
    if role == TOOL and len(text) > config["capture_tool_result_max_chars"]:
        from muse_memory.extract.prose import opening

        text = opening(text, config["capture_tool_result_max_chars"])
    if role == USER and ("/" in text[:100] or "muse-memory:" in text[:100]):
        from muse_memory.service.commands import typed_command

        name, arguments = typed_command(text)
        if name == "remember" and not arguments.startswith("--"):
            return extract.asked_for(arguments)
        if name:
            return []
    return [
        c for c in extract.extract(role, text) if c.importance >= config["capture_min_importance"]
    ]


def passed_over(config: Config, role: str, text: str) -> list[dict[str, str]]:
    """Why the rest of a message is not taken. An empty `text` stands for all of it."""
    from muse_memory.service.commands import typed_command

    if not config["capture_enabled"]:
        reasons = [("", "capture_enabled is false")]
    elif role == USER and (name := typed_command(text)[0]):
        reasons = [] if name == "remember" else [("", "it is a slash command")]
    else:
        reasons = extract.explain(role, without_private(text))
    return [{"text": sentence, "reason": reason} for sentence, reason in reasons]


def is_certain(config: Config, role: str, capture: Capture) -> bool:
    """Whether it files without review. What a tool said never does."""
    return role != TOOL and capture.importance >= int(config["capture_auto_file_importance"])


def is_worth_reading(tool: ToolCall) -> bool:
    """Decided before any file is opened: most tool calls end here."""
    if tool.kind in (INTERNAL, EDIT) or not extract.might_teach(TOOL, tool.output[:200_000]):
        return False
    involved = " ".join([tool.command, *tool.paths]).replace("\\", "/")
    return not (has_private(involved) or any(name in involved for name in _NOT_NEWS))


def observe(
    ws: Workspace,
    role: str,
    text: str,
    *,
    session_id: str = "",
    detail: str = "",
    afresh: bool = False,
    event: Event | None = None,
) -> list[Proposal]:
    """Queue what a message teaches. Only the user, saying it `afresh`, reopens what was settled.

    A reply is checked against what tools said in the transcript of `event`.
    """
    found = candidates(ws, role, text)
    if not found:
        return []
    from muse_memory.store import queue
    from muse_memory.redaction import redact
    from muse_memory.service.commands import typed_command

    insisted = role == USER and typed_command(text)[0] == "remember"
    queued = []
    for proposal in found:
        waiting = queue.load(proposal.scope, proposal.id)
        # A reply that repeats a tool's words does not make them any more trusted.
        outranks = not waiting or (role == USER and waiting.source != SOURCES[USER])
        if not afresh and (not outranks or queue.is_settled(proposal.scope, proposal.text)):
            continue
        proposal.session_id, proposal.fresh = session_id, afresh
        proposal.detail = redact(" ".join(detail[:4000].split()))[:100]
        if not vetted(ws, proposal, insisted=insisted):
            continue
        if _joins_another(ws, proposal):
            continue
        if role == ASSISTANT and _is_hearsay(ws, proposal, event):
            proposal.source, proposal.certain = SOURCES[TOOL], False
            proposal.detail = "the assistant, repeating a tool"
        queue.add(proposal, ws.config["max_pending"])
        queued.append(proposal)
    return queued


def disregard(ws: Workspace, role: str, text: str) -> None:
    """Make sure that this message is not learned from later, out of a transcript."""
    for proposal in candidates(ws, role, text):
        from muse_memory.store import queue

        queue.settle(proposal.scope, [proposal.text], lasting=False)


def candidates(ws: Workspace, role: str, text: str) -> list[Proposal]:
    """The proposals that a message would make, were nothing known yet."""
    found = []
    for capture in [] if ws.newer_format else captures_in(ws.config, role, text):
        if scope := _scope_for(ws, role, capture):
            source = SOURCES[role]
            found.append(
                proposed(ws, scope, capture.text, capture.kind, capture.importance, source)
            )
            found[-1].certain = is_certain(ws.config, role, capture)
    return found


def proposed(
    ws: Workspace, scope: Scope, text: str, kind: str, importance: int, source: str
) -> Proposal:
    from muse_memory.store import queue

    fields = {
        "id": queue.id_of(text),
        "text": text,
        "kind": kind,
        "importance": importance,
        "source": source,
        "queued_at": time.time(),
        "expires": time.time() + ws.config["proposal_ttl_days"] * 86_400,
    }
    return queue.Proposal(scope, fields)


def vetted(ws: Workspace, proposal: Proposal, *, insisted: bool = False) -> bool:
    """Whether it is worth queueing, given what is known. Notes any contradiction on it."""
    from muse_memory.learn.compare import Comparison

    known = Comparison(ws, proposal.scope, proposal.text)
    from_user = proposal.source == SOURCES[USER]
    if known.twin(echo=not from_user):
        proposal.certain = proposal.fresh  # filing the user's repeat reinforces the topic
        return proposal.fresh
    clashes = known.clashes(proposal.kind)
    if proposal.certain and proposal.fresh:
        proposal.reverses = [clash.ref for clash in clashes if clash.clear]
    if clashes and not proposal.reverses:
        proposal.note_conflict(clashes[0].ref, clashes[0].said)
        proposal.certain = proposal.certain and proposal.fresh
    return bool(clashes) or insisted or proposal.scope.name == GLOBAL or not known.is_instructed()


def _joins_another(ws: Workspace, proposal: Proposal) -> bool:
    """Whether it only repeats what the user said in a waiting proposal. Their own words replace it."""
    from muse_memory.store import queue
    from muse_memory.extract.similarity import Statement
    from muse_memory.learn.compare import repeats

    ours, echo = Statement(proposal.text), proposal.source != SOURCES[USER]
    stems = [term[:3] for term in ours.core]
    for scope in ws.scopes if echo else [proposal.scope]:
        for earlier in queue.proposals(scope):
            might = 2 * sum(stem in earlier.text.lower() for stem in stems) >= len(stems)
            if not might or earlier.source != SOURCES[USER]:
                continue
            if repeats(ours, Statement(earlier.text), ws.config["dedupe_threshold"], echo=echo):
                if not proposal.fresh or earlier.filed:
                    return True
                if earlier.id != proposal.id and not earlier.certain:
                    proposal.importance = max(proposal.importance, earlier.importance)
                    earlier.settle(lasting=False)
    return False


def _is_hearsay(ws: Workspace, proposal: Proposal, event: Event | None) -> bool:
    from muse_memory.store import queue
    from muse_memory.extract.similarity import Statement, draws_on
    from muse_memory.hosts.transcript import latest_tool_outputs

    heard = [p.text for scope in ws.scopes for p in queue.proposals(scope) if p.from_tool]
    heard += latest_tool_outputs(event) if event else []
    return draws_on(Statement(proposal.text), "\n".join(heard))


def _scope_for(ws: Workspace, role: str, capture: Capture) -> Scope | None:
    """Never the shared scope, and `global` only on the user's word."""
    everywhere = (role == USER and capture.everywhere) or ws.config["default_scope"] == GLOBAL
    wanted = (GLOBAL, PERSONAL) if everywhere else (PERSONAL,)
    return next((scope for name in wanted for scope in ws.scopes if scope.name == name), None)
