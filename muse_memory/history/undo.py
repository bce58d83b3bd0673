"""Undoing a Change, and listing, comparing and reverting a topic's versions."""

from __future__ import annotations

from functools import partial
from itertools import takewhile
from typing import NamedTuple

from muse_memory.errors import ConflictError, Remedy, UserError
from muse_memory.history.log import PastChange, changes
from muse_memory.store import followed_sources, import_ledger, queue, turns
from muse_memory.store import versions as stored
from muse_memory.store.change import Change, refuse_secrets
from muse_memory.store.change_log import ChangedFile
from muse_memory.store.diff import line_diff
from muse_memory.store.scope import Scope, split_shelf
from muse_memory.store.times import as_timestamp
from muse_memory.store.topic import Topic, revision
from muse_memory.store.versions import Version
from muse_memory.topics import links, manage
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import BY_SYNC, BY_USER, ELSEWHERE, KNOWN, Workspace
from muse_memory.workspace.write import changing

PURGE = "purge"
# `undo` with no id passes over these, and over a sync that nobody asked for.
_NOT_BY_DEFAULT = ("sweep", "undo", "adopt")
# These do more than their record says, so reversing the files alone would not reverse them.
_NOT_UNDOABLE: dict[str, Remedy | str] = {
    PURGE: Remedy("log", lead="for an earlier change, see"),
    "link": "to reverse it, run: muse-memory project unlink",
    "unlink": "to reverse it, run: muse-memory project link",
    "rebind": "forget the topics that you do not want",
}
_REDACTED = "history keeps no secrets, so one that was typed in by hand came back redacted"


class ListedVersion(NamedTuple):
    version: int
    revision: str
    actor: str
    verb: str
    change: str | None
    time: str
    file: str


class Versions(NamedTuple):
    file: str
    versions: list[ListedVersion]


class Diff(NamedTuple):
    file: str
    from_: int | None
    to: int
    diff: str


class Undone(NamedTuple):
    action: str
    change: str
    verb: str
    files: list[str]
    hint: str = ""


def _versions_of(scope: Scope, path: str) -> list[Version]:
    """The kept versions and, if someone has edited the file since, what it holds now."""
    name = split_shelf(path)[1]
    topic_id = stored.id_at(scope.key, name)
    kept, topic = stored.kept(topic_id), scope.read(path)
    if topic and not (kept and kept[-1].revision == revision(topic.data)):
        edit = stored.edited_outside(scope.key, name, scope.locate(path), topic.data)
        kept.append(edit._replace(version=stored.next_number(topic_id)))
    return kept


def _numbered(kept: list[Version], number: int, ref: str) -> Version:
    for version in kept:
        if version.version == number:
            return version
    raise UserError(f"{ref} has no version {number}", Remedy("history", ref))


def versions(ws: Workspace, ref: str, scope_name: str | None = None) -> Versions:
    scope, path = refs.find_remembered(ws, ref, scope_name, to_read=True)
    scopes = {scope.key: scope for scope in ws.scopes(KNOWN)}
    listed = [
        ListedVersion(
            version=version.version,
            revision=version.revision,
            actor=version.actor,
            verb=version.verb,
            change=version.change,
            time=as_timestamp(version.time),
            file=scopes.get(version.scope, scope).ref(version.name),
        )
        for version in _versions_of(scope, path)
    ]
    return Versions(scope.ref(path), listed)


def diff(
    ws: Workspace,
    ref: str,
    old: int | None = None,
    new: int | None = None,
    scope_name: str | None = None,
) -> Diff:
    """By default `new` is the latest version, and `old` the one before `new`."""
    scope, path = refs.find_remembered(ws, ref, scope_name, to_read=True)
    kept, ref = _versions_of(scope, path), scope.ref(path)
    after = _numbered(kept, new or (kept[-1].version if kept else 1), ref)
    earlier = [None, *kept][kept.index(after)]
    before = _numbered(kept, old, ref) if old else earlier
    numbers = before.version if before else None, after.version
    labels = (f"{ref} version {number}" for number in numbers)
    text = line_diff(before.data if before else None, after.data, *labels)
    return Diff(ref, *numbers, text)


def revert(
    ws: Workspace, ref: str, number: int, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """This also brings back a topic whose file was deleted."""
    with changing(ws, "revert") as change:
        scope, path = refs.find_remembered(ws, ref, scope_name)
        if split_shelf(path)[0]:
            scope, path = refs.find(ws, ref, scope_name)  # refuses, and says how to restore it
        current = refs.at_revision(change, scope, path, if_revision)
        version = _numbered(_versions_of(scope, path), number, scope.ref(path))
        if current and revision(current.data) == version.revision:
            return outcome("reverted", scope, path)._replace(version=number)
        content = version.data
        if scope.shared and version.scope not in ("", scope.key):  # from before `share`
            refuse_secrets(Topic(path, content).text)
        change.set_bytes(scope, path, content)
        broken = links.repair_old_links(ws, change, (scope, path))
        relinked = links.follow_title(ws, change, (scope, path), current) if current else []
    hint = _REDACTED if version.is_redacted else ""
    return outcome("reverted", scope, path)._replace(
        version=number, hint=hint, relinked=relinked or None, broken_links=broken or None
    )


def undo(ws: Workspace, change_id: str = "") -> Undone:
    """Reverse one Change whole, or refuse if any of its files has changed since."""
    scopes = {scope.key: scope for scope in (*ws.scopes(ELSEWHERE), *ws.scopes(KNOWN))}
    with changing(ws, "undo") as change:
        past = _to_undo(ws, change_id)
        touched = [(scopes[file.scope], file) for file in past.record.files]
        # What a move put elsewhere is the file itself, with anything that history would redact.
        known: dict[str, bytes | None] = {"": None}
        for scope, file in touched:
            topic = change.read(scope, file.path)
            known[file.after] = data = topic.data if topic else None
            if revision(data) != file.after:
                problem = f"{file.ref} has changed since {past.id}"
                raise ConflictError(problem, _remedy_for(ws, past, file))
            key, _, old_name = file.was.partition(":")
            if key in scopes:  # all at once, since one may take the name that another leaves
                change.renamed[scopes[key], old_name] = scope, split_shelf(file.path)[1]
        for scope, file in touched:
            if file.before not in known:
                known[file.before] = _content_before(change, scope, file)
            change.set_bytes(scope, file.path, known[file.before])
        for key, entry_id, was_settled in past.record.proposals or ():
            if entry := queue.find([scopes[key]], entry_id, settled=was_settled):
                vars(entry).pop("winner", None)
                entry.state = queue.HELD  # or the next Stop would file it again
                change.propose(entry, is_settled=not was_settled)
        change.notes["undoes"] = past.id
        if past.record.added:
            if ws.caller.actor != BY_USER:
                raise UserError(
                    "only the user can change an instruction file, with: muse-memory undo"
                )
            change.take_from_file(past.record.added)
        if past.verb in ("reflect", "capture"):
            _keep_from_returning(ws, change, past)
        if past.record.source:
            _undo_import(ws, change, past)
    exact = all(revision(data) == wanted for wanted, data in known.items())
    return Undone("undone", past.id, past.verb, past.refs, "" if exact else _REDACTED)


def _keep_from_returning(ws: Workspace, change: Change, past: PastChange) -> None:
    """Or the next reflection would learn the same again, from the same turns or errors."""
    for _, path, before, after in change.writes:
        if before and not after and not split_shelf(path)[0]:
            manage.keep_from_returning(ws, change, Topic(path, before))
    change.afterwards.append(partial(turns.withdraw, past.record.turns or ()))


def _to_undo(ws: Workspace, change_id: str) -> PastChange:
    for past in changes(ws):
        is_unasked = past.verb in _NOT_BY_DEFAULT or past.actor == BY_SYNC
        is_default = past.is_ours and not (past.is_undone or is_unasked)
        if past.id == change_id or (is_default and not change_id):
            if past.is_undone:
                raise UserError(f"{past.id} has already been undone")
            if not past.is_ours:
                raise UserError(f"{past.id} was made in another project; undo it from there")
            if past.record.taken_from:
                raise UserError(f"the undo {past.id} cannot be undone; run the share again")
            if remedy := _NOT_UNDOABLE.get(past.verb):
                raise UserError(f"the {past.verb} {past.id} cannot be undone", remedy)
            return past
    if change_id:
        raise UserError(f"there is no change {change_id[:40]}", Remedy("log"))
    raise UserError("there is nothing to undo")


def _remedy_for(ws: Workspace, past: PastChange, file: ChangedFile) -> Remedy:
    for later in takewhile(lambda later: later.id != past.id, changes(ws)):
        places = {(other.scope, other.path) for other in later.record.files}
        stands = not (later.is_undone or later.record.undoes)
        if stands and (file.scope, file.path) in places:
            return Remedy("undo", later.id, lead=f"undo the {later.verb} first")
    return Remedy("history", file.ref)


def _content_before(change: Change, scope: Scope, file: ChangedFile) -> bytes:
    for place, name in ((scope, split_shelf(file.path)[1]), *change.renamed.values()):
        for version in (v for each in stored.ids_at(place.key, name) for v in stored.kept(each)):
            if version.revision == file.before:
                return version.data
    raise UserError(f"the earlier version of {file.ref} is no longer kept")


def _undo_import(ws: Workspace, change: Change, past: PastChange) -> None:
    """What undoing an import does beside its files: it may be run again, and is not followed."""
    change.notes["source"] = past.record.source
    change.afterwards.append(partial(import_ledger.note_undo, change))
    for followed in followed_sources.followed(ws.project.id).values():
        if followed.change == past.id:
            change.afterwards.append(partial(followed_sources.drop, ws.project.id, followed.id))
