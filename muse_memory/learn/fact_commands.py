"""`/remember --key` and `--remove`: queued, so that Stop carries them out if the agent does not."""

from __future__ import annotations

import re

from muse_memory.errors import UserError
from muse_memory.extract.prose import has_private
from muse_memory.learn import proposals
from muse_memory.store import queue
from muse_memory.store.change import Change
from muse_memory.store.queue import FactCommand, Proposal
from muse_memory.store.scope import TRASH, Scope
from muse_memory.topics import facts, save
from muse_memory.workspace.scopes import Workspace

_FORM = re.compile(r"""--(key|remove)(?:=|\s+)(?:"([^"]+)"|'([^']+)'|(?!-)(\S+))(.*)""", re.DOTALL)


def enqueue(ws: Workspace, arguments: str, session_id: str) -> FactCommand | None:
    """A request that the tool would refuse is not queued: the agent reports the refusal."""
    form = _FORM.fullmatch(arguments.strip())
    is_off = ws.newer_format or not ws.config["capture_enabled"]
    if not form or is_off or has_private(arguments):
        return None
    key, text, removes = form[2] or form[3] or form[4], form[5], form[1] == "remove"
    try:
        if removes:
            key = facts.checked_key(key + text, "")
            scope, text = facts.holder(ws, key)[0], f"Forget the fact {key}"
        else:
            scope = ws.scope()
            clean = save.cleaned(save.Note(text, key=key), scope)
            key, text = clean.key, clean.text
    except UserError:
        return None
    fact = command(ws, proposals.new(ws, scope, text, "fact", 4, proposals.PROMPT), key)
    fact.id = queue.id_of(f"--key {key}")  # so the last word on a key replaces the others
    fact.removes, fact.state, fact.session_id = removes, queue.DUE, session_id
    queue.add(fact, ws.config["max_pending"])
    return fact


def command(ws: Workspace, value: Proposal, key: str) -> FactCommand:
    """The command that gives the key this value, unless its fact changes meanwhile."""
    return FactCommand(
        value.scope, {**vars(value), "key": key, "held": _stamps(ws, value.scope, key)}
    )


def _stamps(ws: Workspace, scope: Scope, key: str) -> list[int | None]:
    return [scope.stamp(path) for path in facts.holders(ws, scope, key)]


def carry_out(ws: Workspace, change: Change, proposal: FactCommand) -> tuple[str, str]:
    """Returns the fact's path and what was done. One that has changed since is left as it is."""
    scope = proposal.scope
    if _stamps(ws, scope, proposal.key) != list(proposal.held):
        return "", "duplicate"
    if not proposal.removes:
        fact = save.Note(proposal.text, key=proposal.key)
        return save.plan_save(ws, change, scope, fact)
    paths = facts.holders(ws, scope, proposal.key)
    for path in paths:
        change.shelve(scope, path, TRASH)
    return paths[0], "forgotten"
