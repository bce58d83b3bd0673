"""Errors solved once: note a failure, see what then works, and say so when the error returns."""

from __future__ import annotations

import time

from muse_memory.extract import failures, queue, shell
from muse_memory.config import PERSONAL
from muse_memory.hosts.event import SHELL
from muse_memory.recall import lines
from muse_memory.recall.terms import terms
from muse_memory.redaction import redact
from muse_memory.learn import capturing
from muse_memory.service.recall.injecting import Offer
from muse_memory.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import ToolCall
    from muse_memory.service.workspace import Workspace
    from muse_memory.store.session import Session

MOST_OPEN = 5
OPEN_SECONDS = 900
_ENDS = 8000  # of a long output, the error is near one end


def failed(ws: Workspace, session: Session, tool: ToolCall, *, learn: bool) -> str:
    """Returns what solved this error before, if anything did."""
    command, output = _showable(tool.command), tool.output
    if len(output) > 2 * _ENDS:
        head, tail = output[:_ENDS].rpartition("\n")[0], output[-_ENDS:].partition("\n")[2]
        output = f"{head}\n{tail}"
    failure = failures.Failure(tool.command, redact(capturing.without_private(output)))
    if not failure.tag:
        return ""
    if learn and command and ws.config["capture_enabled"] and shell.job(command):
        # Kept by error, with the first command that met it: later tries are not the usual way.
        unsolved = session.part("failures")
        first = unsolved.pop(failure.tag, None)
        if not (first and _is_another_try(first, command)):
            unknown = failure.unknown if failure.unknown in command else ""  # it may be redacted
            first = {"command": command, "label": failure.label, "unknown": unknown}
        unsolved[failure.tag] = {**first, "at": time.time()}
        for tag in list(unsolved)[:-MOST_OPEN]:
            del unsolved[tag]
    return _lessons(ws, session, failure.tag)


def succeeded(ws: Workspace, session: Session, tool: ToolCall, *, learn: bool) -> None:
    """After an edit, or any other repair, there is no telling what made the difference."""
    unsolved = dict(session.part("failures"))
    if not (tool.kind == SHELL and shell.only_looks(tool.command)):
        session.state["failures"] = {}
    worked = _showable(tool.command)
    scope = next((scope for scope in ws.scopes if scope.name == PERSONAL), None)
    if not (learn and worked and tool.succeeded and scope) or ws.newer_format:
        return
    for tag, failure in unsolved.items():
        command = failure["command"]
        if time.time() - failure["at"] < OPEN_SECONDS and _is_another_try(failure, worked):
            text = failures.lesson(command, failure["label"], worked)
            importance = 3 if shell.is_drastic(command, worked) else 4
            if importance < ws.config["capture_min_importance"] or queue.is_settled(scope, text):
                continue
            found = capturing.proposed(ws, scope, text, "fix", importance, "session")
            found.tags, found.session_id = [tag], session.id
            found.certain = importance >= ws.config["capture_auto_file_importance"]
            queue.add(found, ws.config["max_pending"])


def _is_another_try(failure: dict[str, str], command: str) -> bool:
    return shell.is_changed_form(failure["command"], command, failure.get("unknown", ""))


def _showable(command: str) -> str:
    """Empty for a script, or for anything else that one line of a lesson could not quote."""
    command = command.strip()
    fits = len(command) <= failures.LONGEST_COMMAND and command.isprintable() and "`" not in command
    return redact(command) if fits and not capturing.has_private(command) else ""


def _lessons(ws: Workspace, session: Session, tag: str) -> str:
    found = [
        (scope, entry.card)
        for scope in ws.scopes
        for entry in ws.index(scope).candidates(terms(tag.partition("-")[2]), 5)
        if tag in entry.card.tags and not entry.card.is_expired(time.time())
    ]
    found.sort(key=lambda item: (item[0].shared, -item[1].updated))
    told = []
    for scope, card in found[:2]:
        # Once in a context. A line that recall showed earlier is still worth having beside the error.
        offer, shown = Offer(scope, card, card.summary), session.part("shown")
        offer.key = f"solved:{offer.key}"
        if not offer.is_in(shown):
            offer.mark(shown)
            told.append(offer.framed(ws, offer.text))
            if not ws.newer_format:
                usage.note(scope, [card.name])
    return lines.fenced(told)
