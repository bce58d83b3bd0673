"""What the hooks take from a prompt by themselves: plain statements, as proposals.

`file_proposals` files those that are due. Everything else in a turn is for a reflection.
"""

from __future__ import annotations

from muse_memory.config import GLOBAL, PERSONAL, Config
from muse_memory.extract import prose, statements
from muse_memory.extract.statements import Stated
from muse_memory.hosts.event import USER
from muse_memory.hosts.slash_commands import typed_command
from muse_memory.redaction import UNSURE, redact_unasked, words_beside_secrets
from muse_memory.sessions.record import lines_of
from muse_memory.store.queue import DUE, HELD, LIKELY, Proposal
from muse_memory.store.scope import Scope
from muse_memory.workspace.scopes import Workspace

# A proposal's source: the user's words, or an agent whose word is not enough.
PROMPT, OUTSIDE, REFLECTION = "prompt", "tool", "tool-reflection"
DROPPED = "dropped"
_REASONS = {
    DUE: "it is a plain standing statement",
    LIKELY: "it may be about this task alone, so a reflection settles it",
    HELD: "the settings leave it to your review",
}


def decide(config: Config, stated: Stated) -> str:
    """The state that its proposal starts in, or DROPPED. Nothing else decides that."""
    is_credential = "[redacted:" in stated.text and words_beside_secrets(stated.text) < 7
    if is_credential or UNSURE in stated.text or not config["capture_enabled"]:
        return DROPPED
    if importance(stated) < config["capture_min_importance"]:
        return DROPPED
    if stated.is_certain:
        return DUE if importance(stated) >= config["capture_auto_file_importance"] else HELD
    return LIKELY if config["session_log_days"] else HELD


def importance(stated: Stated) -> int:
    return 4 if stated.is_certain else 3


def stated_in(prompt: str, lines: list[str]) -> list[Stated]:
    """`lines` are the prompt's, from `record.lines_of`. Of slash commands only /remember states."""
    name, arguments = typed_command(prompt)
    if not name:
        found = statements.stated_in(lines)
        for stated in found:  # again: without Markdown, a secret may be beside its name
            stated.text = redact_unasked(stated.text)
        return found
    is_text = name == "remember" and not arguments.startswith("--") and len(arguments) < 4000
    text = redact_unasked(" ".join(arguments.split())) if is_text else ""
    if not 0 < len(text) <= prose.LONGEST_SENTENCE or prose.has_private(arguments):
        return []
    return [Stated(text, statements.kind_of(text), is_certain=True)]


def explain(
    config: Config, role: str, text: str
) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """What the hooks would take from this message alone, and why they would leave the rest."""
    if not config["capture_enabled"] or role != USER:
        why = "only the user's own words are filed" if role != USER else "capture_enabled is false"
        return [], _passed(why)
    lines = lines_of(text)
    captures = [
        _capture(each.text, each.kind, state == DUE, _REASONS[state])
        for each in stated_in(text, lines)
        if (state := decide(config, each)) != DROPPED
    ]
    if name := typed_command(text)[0]:
        return captures, [] if name == "remember" else _passed("it is a slash command")
    own = prose.own_lines(lines)
    if not captures and config["session_log_days"] and statements.shows_correction(lines):
        said = " ".join(own)[: prose.LONGEST_SENTENCE]
        return [_capture(said, "note", False, "it may be a correction, so a reflection is due")], []
    why = "it is no plain statement"
    why += ", so it is left to a reflection" if config["session_log_days"] else ""
    left = (sentence for line in own for sentence in prose.sentences(line))
    passed = [{"text": s, "reason": why} for s in left if not any(c["text"] in s for c in captures)]
    return captures, passed if own else _passed(
        "no sentence stands outside code, quotes, logs and tags"
    )


def _passed(reason: str) -> list[dict[str, str]]:
    return [{"text": "", "reason": reason}]


def _capture(text: str, kind: str, is_filed: bool, reason: str) -> dict[str, str]:
    return {"text": text, "kind": kind, "action": "file" if is_filed else "hold", "reason": reason}


def scope_for(ws: Workspace, *, everywhere: bool = False) -> Scope | None:
    """Never the shared scope, and `global` only on the user's word."""
    is_global = everywhere or ws.config["default_scope"] == GLOBAL
    wanted = (GLOBAL, PERSONAL) if is_global else (PERSONAL,)
    return next((scope for name in wanted for scope in ws.scopes() if scope.name == name), None)


def new(
    ws: Workspace, scope: Scope, text: str, kind: str, importance: int, source: str
) -> Proposal:
    days = ws.config["proposal_ttl_days"]
    return Proposal.new(scope, days, text=text, kind=kind, importance=importance, source=source)


def hand_to_user(ws: Workspace, session_id: str) -> None:
    """No reflection has come for this session's likely statements."""
    for proposal in ws.queued():
        if proposal.state == LIKELY and proposal.session_id == session_id:
            proposal.state = HELD
            proposal.save()
