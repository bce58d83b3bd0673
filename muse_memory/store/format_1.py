"""Opening a store of format 1, whose local state lay in files, by taking those into the database.

The files go only once the format is marked. A kill before that leaves them whole, and every step
is safe to repeat. After it, the mark itself lists those that are still to go.
"""

from __future__ import annotations

import glob
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from muse_memory.config import GLOBAL, PERSONAL, SHARED
from muse_memory.record import has_shape, parse_json
from muse_memory.store import (
    change_log,
    conversations,
    database,
    files,
    journal,
    locations,
    queue,
    records,
    timeline,
    tombstones,
    turns,
    usage,
)
from muse_memory.store.lock import locked

_TIMES = dict.fromkeys(("queued_at", "expires"), (int, float))
_PROPOSAL: dict[str, Any] = {
    **dict.fromkeys(("id", "text", "kind", "source"), str),
    "importance": int,
    **_TIMES,
}
_PAIR = {"id": str, "one": str, "other": str, "said": list}
_RECORD = {"id": str, "verb": str, "actor": str, "time": float, "files": list}
_FILE = dict.fromkeys(("scope", "path", "ref", "before", "after"), str)
_QUEUE = ".queue/"
# What is not carried over, and folders whose damaged files are not worth keeping.
_SPENT = (
    *("sessions", "transcripts", "activity", "guards", "OWNER/last-work", "OWNER/read-outside"),
    *("OWNER/heads", "OWNER/recurrence.json*", "OWNER/swept", "OWNER/spot-check.json"),
    *("OWNER/expiry-announced", "OWNER/unannounced"),
)


def upgrade(lock_timeout: float) -> None:
    with locked(locations.state_path("lock"), lock_timeout):
        if locations.stored_format()[0] < locations.FORMAT:
            journal.recover()
            old = _OldFiles()
            with database.Transaction():
                for step in (_sessions, _errors, _last_work, _proposals, _changes):
                    step(old)
                for step in (_counts, _activity, _records):
                    step(old)
            for pattern in _SPENT:
                list(old.find(pattern))
            for path, _ in old.find("OWNER/queue", keep=True):
                if not files.names_in(path):
                    old.take(path)
            locations.mark_format(old.taken)
        found, spent = locations.stored_format()
        if found == locations.FORMAT and spent:
            inside = (name for name in spent if not (os.path.isabs(name) or ".." in name))
            _remove(list(map(locations.state_path, inside)))
            locations.mark_format([])


def _remove(paths: list[str]) -> None:
    for path in paths:
        shutil.rmtree(path) if os.path.isdir(path) else files.remove(path)
    for folder in set(map(os.path.dirname, paths)):
        with suppress(OSError):  # it holds something else
            os.rmdir(folder)


class _OldFiles:
    def __init__(self) -> None:
        self.taken: list[str] = []  # relative, so that the store may be moved
        self._top = locations.state_path("")

    def take(self, path: str) -> None:
        self.taken.append(path.removeprefix(self._top))

    def find(self, pattern: str, *, keep: bool = False) -> Iterator[tuple[str, str]]:
        """Each path with its owner. OWNER in the pattern stands for a project's or a scope's folder."""
        for depth in ("scopes/*", "scopes/*/*") if "OWNER" in pattern else ("",):
            parts = pattern.replace("OWNER", depth).split("/")
            for path in sorted(glob.glob(os.path.join(glob.escape(self._top), *parts))):
                owner = path.removeprefix(self._top).split(os.sep)[1 : depth.count("/") + 1]
                if "trash" not in owner:  # a topic's folder may have any name
                    if not keep:
                        self.take(path)
                    yield path, "/".join(owner)

    def objects(self, pattern: str, **shape: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """(owner, name, content). A damaged file is set aside, for `doctor` to name."""
        for path, owner in self.find(pattern):
            if os.path.isfile(path) and (found := files.read_json(path, **shape)):
                yield owner, os.path.basename(path).removesuffix(".json"), found

    def lines(self, pattern: str) -> Iterator[tuple[str, list[str]]]:
        for path, owner in self.find(pattern):
            yield owner, (files.read_bytes(path) or b"").decode("utf-8", "replace").split("\n")


def _sessions(old: _OldFiles) -> None:
    known: dict[str, conversations.Conversation] = {}
    for path, _ in old.find("sessions/*.json"):
        name, data = os.path.basename(path)[:-5], files.read_bytes(path) or b""
        session = parse_json(data)
        is_damaged = not session and data.strip() != b"{}"
        flags = {
            key: is_damaged or bool(session.get(key)) for key in ("had_private", "read_outside")
        }
        known[name] = conversations.Conversation(id=name, **flags)
        turn = session.pop("turn", None)  # it has the prompt's text
        session.pop("disputed", None)
        session["is_private"] = isinstance(turn, dict) and bool(turn.get("is_private"))
        if files.age(path) < records.SESSIONS.days * 86_400:
            records.SESSIONS.put("", name, session)
    for path, project in old.find("OWNER/read-outside/*"):
        name, is_idle = os.path.basename(path), files.read_bytes(path) == b"resting"
        reader = known.setdefault(name, conversations.Conversation(id=name))
        reader.project, reader.read_outside, reader.seen = project, True, os.path.getmtime(path)
        reader.attends = conversations.IDLE if is_idle else conversations.WORKING
    for conversation in known.values():
        if conversation.had_private or conversation.read_outside:
            database.insert("conversations", **vars(conversation))
    for _, name, bookmark in old.objects("transcripts/*.json", offset=int):
        records.BOOKMARKS.put("", name, bookmark)


def _errors(old: _OldFiles) -> None:
    for project, _, stored in old.objects("OWNER/recurrence.json"):
        counts = stored["errors"] if has_shape(stored, {"errors": dict}) else {}
        for signature, count in counts.items():
            if has_shape(count, {"sessions": int, "latest": list, "seen": int}):
                latest = " ".join(map(str, count["latest"]))
                known = str(count.get("form", "")), count["sessions"], latest, count["seen"]
                statement = "REPLACE INTO errors VALUES (?, ?, ?, ?, ?, ?)"
                database.write(statement, project, signature, *known)


def _last_work(old: _OldFiles) -> None:
    for project, branch, work in old.objects("OWNER/last-work/*.json", time=int):
        turn = turns.Turn(**work, project=project, branch=branch, is_open=0, state=turns.DONE)
        turn.id, turn.mark = files.fingerprint(project + branch)[-10:], files.mark_of(turn.prompt)
        turn.time = turn.logged = work["time"]
        turns.erase([turn.id])
        turns.add(turn)
        for path in work["edited"] if has_shape(work, {"edited": list}) else ():
            turns.add_call(turns.Call(turn=turn.id, kind="edit", text=path))


def _proposals(old: _OldFiles) -> None:
    found: dict[tuple[str, str], dict[str, Any]] = {}  # by scope's key and id
    for path, scope in old.find("OWNER/history/*", keep=True):
        for name in [name for name in files.names_in(path) if name.endswith(".json")][-1:]:
            last = parse_json(files.read_bytes(os.path.join(path, name)) or b"", content=str)
            if str(last.get("name")).endswith(".json"):  # kept so that a review could be undone
                old.take(path)
                if fields := parse_json(last["content"], **_PROPOSAL):
                    found[scope, fields["id"]] = {**fields, "is_settled": True}
    for scope, _, fields in old.objects("OWNER/queue/*.json", **_PROPOSAL):
        found[scope, fields["id"]] = fields
    for project, _, stored in old.objects("OWNER/opposed-*.json", pairs=list):
        for pair in stored["pairs"]:
            if has_shape(pair, _PAIR) and len(pair["said"]) == 2:
                _add_pair(found, project, pair)
    for (scope, _), fields in found.items():
        is_settled = fields.pop("is_settled", False)
        is_approved, is_due = fields.pop("approved", False), fields.pop("certain", False)
        fields["state"] = queue.APPROVED if is_approved else queue.DUE if is_due else queue.HELD
        stays = fields["source"] == queue.CONFLICT if is_settled else is_approved or is_due
        if not fields.pop("for_agent", False):  # a request to the agent did not outlast its turn
            row = scope, fields["id"], json.dumps(fields), None if stays else fields["expires"]
            database.write("REPLACE INTO proposals VALUES (?, ?, ?, ?, ?)", *row, is_settled)


def _add_pair(
    found: dict[tuple[str, str], dict[str, Any]], project: str, pair: dict[str, Any]
) -> None:
    """Two opposite rules had a record beside their proposal, which outlasted the review."""
    name, _, path = pair["one"].partition("/")
    usual = {GLOBAL: GLOBAL, SHARED: f"{project}/shared", PERSONAL: f"{project}/personal"}.get(name)
    # A worktree's shared scope, a folder's and a notebook's are known only by the proposal.
    keys = [key for key, entry_id in found if entry_id == pair["id"]]
    ours = (key for key in keys if not usual or key.startswith(usual))
    if not (scope := next(ours, usual)):
        return
    blank = {"id": pair["id"], "text": "", "kind": "rule", "importance": 4, "is_settled": True}
    blank.update(dict.fromkeys(_TIMES, time.time()), source=queue.CONFLICT)
    fields = found.setdefault((scope, pair["id"]), blank)
    fields.update(zip(("said", "contradicted"), pair["said"]), filed=path)
    fields.update({"winner": queue.BOTH} if pair.get("is_allowed") else {})
    fields["contradicts"] = other = pair["other"]
    if name == GLOBAL and other.partition("/")[0] in (SHARED, "."):
        fields["project"] = project  # no other sees the second rule


def _changes(old: _OldFiles) -> None:
    for _, name, fields in old.objects("changes/*.json", **_RECORD):
        try:
            record = change_log.from_json(fields)
            is_whole = int(record.id, 16) and all(has_shape(f, _FILE) for f in fields["files"])
        except (TypeError, ValueError):
            is_whole = False
        if not (is_whole and 0 <= record.time < 1e11):
            files.set_aside(locations.state_path("changes", f"{name}.json"))
            continue
        topics, proposals = [], []
        for file in record.files:
            entry_id = file.path[len(_QUEUE) : -5]
            if not file.path.startswith(_QUEUE):
                topics.append(file)
            elif not (file.before and file.after):
                proposals.append([file.scope, entry_id, not file.after])
        change_log.add(record._replace(files=topics, proposals=proposals or None))


def _counts(old: _OldFiles) -> None:
    uses: dict[str, dict[str, list[float]]] = {}
    for scope, _, stored in old.objects("OWNER/uses.json", uses=dict):
        uses[scope] = {
            name: count
            for name, count in stored["uses"].items()
            if isinstance(count, list)
            and [isinstance(n, (int, float)) for n in count] == [True] * 2
        }
    for scope, lines in old.lines("OWNER/uses.log"):
        for when, _, name in (line.partition(" ") for line in lines[:-1]):
            if when.isdecimal() and len(when) < 12:
                known = uses.setdefault(scope, {})
                known[name] = [known.get(name, usage.UNUSED)[0] + 1, int(when)]
    for scope, known in uses.items():
        usage.absorb(scope, known.items())
    for scope, lines in old.lines("OWNER/settled.log"):
        for lasting in (False, True):
            marks = [line[:16] for line in lines if line and line.endswith("passing") != lasting]
            tombstones.add(scope, marks, lasting=lasting)


def _activity(old: _OldFiles) -> None:
    for _, lines in old.lines("activity/*.log"):
        found = (parse_json(line, time=float, project=str, verb=str) for line in lines)
        entries = [timeline.Entry(**fields) for fields in found if 0 < fields.get("time", 0) < 1e11]
        for entry in entries:
            database.write("DELETE FROM activity WHERE time = ?", entry.time)
        for entry in entries:
            entry.refs = [ref for ref in entry.refs if isinstance(ref, str)]
            timeline.add(entry)


def _records(old: _OldFiles) -> None:
    for kind, pattern in (
        (records.SYNC, "sync/*.json"),
        (records.SYNC, "OWNER/sync.json"),
        (records.IMPORTS, "OWNER/imports.json"),
        (records.IMPORTS, "OWNER/passed-over.json"),
    ):
        for owner, name, stored in old.objects(pattern):
            kind.put(owner, name, stored)
    for project, name, stored in old.objects("OWNER/following/*.json", id=str):
        records.FOLLOWED.put(project, name, {"form": stored.pop("from", ""), **stored})
    for path, project in old.find("OWNER/guards.json", keep=True):  # its modes stay there
        if not records.GUARD_COUNTS.get(project):
            records.GUARD_COUNTS.put(project, "", files.read_json(path))
    for kind, name in ((records.SYNC, "sync-purged"), (records.CURSORS, "judged.log")):
        for scope, lines in old.lines(f"OWNER/{name}"):
            kind.put(scope, name.removesuffix(".log"), {"lines": list(filter(None, lines))})
    for path, scope in old.find("OWNER/heads/*"):
        head = (files.read_bytes(path) or b"").decode("ascii", "replace")
        records.CURSORS.put(scope, f"head {os.path.basename(path)}", {"commit": head})
    for scope, (marks, *_) in old.lines("OWNER/synced"):
        news = zip(("topics", "conflicts", "trouble"), map(marks.count, ".c!"))
        records.NOTICES.put(scope, "synced", dict(news))
    for name, key in (("rules-left-out", "rules left out"), ("queue-overflowed", "overflow")):
        for path, owner in old.find(f"OWNER/{name}"):
            records.NOTICES.put(owner, key, {"time": os.path.getmtime(path)})
