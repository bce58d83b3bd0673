"""The one write path: lock, plan a Change, apply it, then update the index and MEMORY.md."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from muse_memory.config import GLOBAL
from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import RULE_KINDS
from muse_memory.store import (
    database,
    error_log,
    journal,
    lent,
    locations,
    queue,
    records,
    timeline,
    unshown,
    versions,
)
from muse_memory.store.change import Change as Change  # front ends may not import `store`
from muse_memory.store.lock import locked
from muse_memory.store.project_state import forget_compiled_guards
from muse_memory.store.scope import TRASH, Scope, has_sidecars, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.workspace import outside_text, overview, session
from muse_memory.workspace.scopes import ELSEWHERE, KNOWN, Workspace

# These write new words about this checkout. The rest move, restore or bring in old ones.
_WRITES_NEW_TEXT = ("save", "edit", "capture", "approve", "decide", "reflect")
_SHOWN = (*_WRITES_NEW_TEXT, "handoff")
_MAY_SET_RULES = ("save", "edit", "pin", "revert")


@contextmanager
def changing(ws: Workspace, verb: str, *, is_users_word: bool = False) -> Iterator[Change]:
    """Plan inside the block. An exception there, or a dry run, writes nothing."""
    with nullcontext() if is_dry_run() else store_locked(ws):
        change = Change(verb, ws.caller.actor)
        change.notes["project"] = ws.project.id
        change.annotate = ws.freshness.anchored if verb in _WRITES_NEW_TEXT else None
        yield change
        if is_dry_run():
            would(change.diff())
            return
        if ws.caller.is_agent and verb in _MAY_SET_RULES and not is_users_word:
            _refuse_new_rules(ws, change)
        change.afterwards.append(lambda: _note_in_timeline(ws, change))
        change.afterwards.append(lambda: _lend(ws, change))
        if change.renamed:
            change.afterwards.append(lambda: _carry_conflicts(ws, change))
        if ws.caller.is_agent or verb == "capture":
            change.afterwards.append(lambda: _note_for_user(ws, change))
        if any(isinstance(entry, queue.Conflict) for entry, _ in change.proposals):
            change.afterwards.append(forget_compiled_guards)  # a rule may have been overruled
        change.apply()
        if change.writes or change.proposals:
            ws.caller.on_change(change)
        written: dict[str, tuple[Scope, list[str]]] = {}
        for scope, path, _, _ in change.writes:
            if not path.startswith(TRASH):
                written.setdefault(scope.key, (scope, []))[1].append(path)
        for scope, paths in written.values():
            _try_refresh(ws, scope, paths)


def _note_for_user(ws: Workspace, change: Change) -> None:
    """Only a hook can show the user anything, so what was saved waits for the next one."""
    for scope, path, before, after in change.writes if change.verb in _SHOWN else ():
        if split_shelf(path)[0]:
            continue
        old, new = (Topic(path, data or b"").statements() for data in (before, after))
        action = unshown.RETIRED if not after else unshown.CHANGED if before else unshown.CREATED
        said = [each for each in new if each not in old] or (old if new != old else [])
        if said and (scope, path) not in change.renamed.values():
            key = Topic(path, after or b"").field("key")
            text = redact(f"{key}: {said[0]}" if key else " ".join(said))[:400]
            unshown.add(ws.project.id, change.id, scope.ref(path), action, text)


def _lend(ws: Workspace, change: Change) -> None:
    """The user's other worktrees keep a topic that has moved into this one, and get a new rule."""
    for scope, path, before, after in change.writes:
        if scope.shared and after and not before and not split_shelf(path)[0]:
            if old := change.renamed.get((scope, path)):
                is_lent = not old[0].shared or bool(records.LENT.get(ws.project.id, old[1]))
            else:
                is_lent = change.verb == "save" and Topic(path, after).kind in RULE_KINDS
            if is_lent:
                lent.note(ws.project.id, ws.root, scope.directory, path)


def _moved_refs(change: Change) -> dict[str, str]:
    return {old[0].ref(old[1]): new[0].ref(new[1]) for new, old in change.renamed.items()}


def _note_in_timeline(ws: Workspace, change: Change) -> None:
    if moved := _moved_refs(change):
        timeline.rewrite(ws.project.id, moved)
    if change.verb in _WRITES_NEW_TEXT:
        new = [w for w in change.writes if w.before is None and not split_shelf(w.path)[0]]
        refs = [write.scope.ref(write.path) for write in new]
        session.note_in_timeline(ws, timeline.LEARNED, refs, why=change.actor)


def _carry_conflicts(ws: Workspace, change: Change) -> None:
    """What the user chose between two rules stays when one of them is renamed."""
    moved = _moved_refs(change)
    names = {
        (old[0].key, old[1]): new[1] for new, old in change.renamed.items() if new[0] is old[0]
    }
    for scope in (*ws.scopes(KNOWN), *ws.scopes(ELSEWHERE)):
        for entry in queue.entries(scope, settled=True):
            is_seen = scope in ws.scopes(KNOWN) and entry.project in ("", ws.project.id)
            if isinstance(entry, queue.Conflict) and entry.source == queue.CONFLICT:
                own, other = before = entry.sides
                entry.filed = names.get((scope.key, entry.filed), entry.filed)
                if is_seen or other.startswith(f"{GLOBAL}/"):
                    entry.contradicts = moved.get(other, other)
                if entry.sides != before:
                    renamed = dict(zip((own, other), entry.sides))
                    entry.winner = renamed.get(entry.winner, entry.winner)
                    entry.save(is_settled=True)


def _refuse_new_rules(ws: Workspace, change: Change) -> None:
    if not outside_text.was_read(ws.project.id):
        return
    for _, path, before, after in change.writes:
        topics = (Topic(path, data) for data in (before, after) if data)
        if not split_shelf(path)[0] and any(map(outside_text.instructs, topics)):
            raise UserError(
                "this session has read text from outside, so it cannot change a rule or pin by itself; "
                "save the new wording without a topic, and the user can accept it"
            )


@contextmanager
def store_locked(ws: Workspace) -> Iterator[None]:
    """One lock for all scopes, so that a Change may span them."""
    ws.require_writable()
    with locked(locations.state_path("lock"), ws.caller.lock_timeout):
        if database.set_aside() and not records.CURSORS.get("", "moves recovered"):
            versions.recover_moves()
            records.CURSORS.put("", "moves recovered", {"done": True})
        if journal.recover():
            for scope in ws.scopes(KNOWN):
                _try_refresh(ws, scope)
        yield


def _try_refresh(ws: Workspace, scope: Scope, written: list[str] | None = None) -> None:
    try:
        refresh(ws, scope, written)
    except (OSError, UserError) as error:  # the change itself has been made
        error_log.log_error("refresh", error)


def refresh(ws: Workspace, scope: Scope, written: list[str] | None = None) -> None:
    """Bring the index and MEMORY.md up to date with the paths written or, by default, all files."""
    index = ws.index(scope)
    # Which files count in a 1.1.0 folder is for the listing to say.
    if written is None or has_sidecars(scope.directory):
        index.refresh()
    else:
        index.take_in(written)
    if os.path.isdir(scope.directory) and not (index.stale or scope.lender):
        overview.refresh(index)
