"""Opening a store of format 1, whose local state lay in files, by taking those into the database.

Every step is safe to repeat, and the format is marked last. So after a kill it simply runs again.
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

_PROPOSAL = {**dict.fromkeys(("id", "text", "kind", "source"), str), "importance": int}
_TIMES = dict.fromkeys(("queued_at", "expires"), (int, float))
_RECORD = {"id": str, "verb": str, "actor": str, "time": float, "files": list}
_QUEUE = ".queue/"


def upgrade(lock_timeout: float) -> None:
    with locked(locations.state_path("lock"), lock_timeout):
        if locations.stored_format() >= locations.FORMAT:
            return
        journal.recover()
        old = _OldFiles()
        with database.Transaction():
            for step in (
                _sessions,
                _errors_and_work,
                _proposals,
                _changes,
                _counts,
                _activity,
                _records,
            ):
                step(old)
        for path in old.taken:
            shutil.rmtree(path) if os.path.isdir(path) else files.remove(path)
        locations.mark_format()


class _OldFiles:
    def __init__(self) -> None:
        self.taken: list[str] = []

    def find(self, pattern: str, *, keep: bool = False) -> Iterator[tuple[str, str]]:
        """Each path with its owner. OWNER in the pattern stands for a project's or a scope's folder."""
        top = locations.state_path("")
        for depth in ("scopes/*", "scopes/*/*") if "OWNER" in pattern else ("",):
            parts = pattern.replace("OWNER", depth).split("/")
            for path in sorted(glob.glob(os.path.join(glob.escape(top), *parts))):
                self.taken += [] if keep else [path]
                yield path, "/".join(path.removeprefix(top).split(os.sep)[1 : depth.count("/") + 1])

    def objects(self, pattern: str, **shape: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """(owner, name, content). A damaged file is set aside, for `doctor` to name."""
        for path, owner in self.find(pattern):
            if os.path.isfile(path) and (found := files.read_json(path, **shape)):
                yield owner, os.path.basename(path).removesuffix(".json"), found

    def lines(self, pattern: str) -> Iterator[tuple[str, list[str]]]:
        for path, owner in self.find(pattern):
            yield owner, (files.read_bytes(path) or b"").decode("utf-8", "replace").split("\n")


def _sessions(old: _OldFiles) -> None:
    for _, name, session in old.objects("sessions/*.json"):
        records.SESSIONS.put("", name, session)
        flags = {key: bool(session.get(key)) for key in ("had_private", "read_outside")}
        database.insert("conversations", **vars(conversations.Conversation(id=name, **flags)))
    for _, name, bookmark in old.objects("transcripts/*.json", offset=int):
        records.BOOKMARKS.put("", name, bookmark)
    for spent in ("sessions/*.call", "OWNER/read-outside", "OWNER/swept", "OWNER/spot-check.json"):
        list(old.find(spent))


def _errors_and_work(old: _OldFiles) -> None:
    for project, _, stored in old.objects("OWNER/recurrence.json"):
        for signature, count in (
            stored["errors"].items() if has_shape(stored, {"errors": dict}) else ()
        ):
            if has_shape(count, {"sessions": int, "latest": list}):
                known = (
                    str(count.get("form", "")),
                    count["sessions"],
                    " ".join(map(str, count["latest"])),
                )
                database.write(
                    "REPLACE INTO errors VALUES (?, ?, ?, ?, ?, ?)",
                    project,
                    signature,
                    *known,
                    time.time(),
                )
    for project, branch, work in old.objects("OWNER/last-work/*.json", time=int):
        about = {
            "id": files.fingerprint(project + branch)[-10:],
            "project": project,
            "branch": branch,
        }
        turn = turns.Turn(**{**work, **about}, is_open=0, state=turns.DONE)
        turn.time = turn.logged = work["time"]
        turns.erase([turn.id])
        turns.add(turn)
        for path in work["edited"] if has_shape(work, {"edited": list}) else ():
            turns.add_call(turns.Call(turn=turn.id, kind="edit", text=path))


def _proposals(old: _OldFiles) -> None:
    for path, scope in old.find("OWNER/history/*", keep=True):
        names = files.names_in(path)
        last = (
            parse_json(
                files.read_bytes(os.path.join(path, names[-1])) or b"", name=str, content=str
            )
            if names
            else {}
        )
        if last and last["name"].endswith(".json"):  # kept, so that its review could be undone
            _add_proposal(
                scope, parse_json(last["content"], **_PROPOSAL, **_TIMES), is_settled=True
            )
            old.taken.append(path)
    for scope, _, fields in old.objects("OWNER/queue/*.json", **_PROPOSAL, **_TIMES):
        _add_proposal(scope, fields, is_settled=False)
    for project, _, stored in old.objects("OWNER/opposed-*.json", pairs=list):
        for pair in (
            p
            for p in stored["pairs"]
            if has_shape(p, {"id": str, "one": str, "other": str, "said": list})
        ):
            name, _, path = pair["one"].partition("/")
            scope = {"global": "global", "project-shared": f"{project}/shared"}.get(
                name, f"{project}/personal"
            )
            sides = {
                "filed": path,
                "contradicts": pair["other"],
                **dict(zip(("said", "contradicted"), pair["said"])),
            }
            waiting = database.value(
                "SELECT fields FROM proposals WHERE id = ? AND NOT is_settled", pair["id"]
            )
            blank = {
                "id": pair["id"],
                "text": "",
                "kind": "rule",
                "importance": 4,
                "source": queue.CONFLICT,
            }
            fields = {
                "queued_at": time.time(),
                "expires": None,
                **parse_json(waiting or ""),
                **sides,
            }
            winner = {"winner": queue.BOTH} if pair.get("is_allowed") else {}
            _add_proposal(scope, {**blank, **fields, **winner}, is_settled=not waiting)


def _add_proposal(scope: str, fields: dict[str, Any], *, is_settled: bool) -> None:
    """A request to the agent did not outlast its turn."""
    if fields and not fields.pop("for_agent", False):
        flags = fields.pop("approved", False), fields.pop("certain", False)
        fields.setdefault(
            "state", queue.APPROVED if flags[0] else queue.DUE if flags[1] else queue.HELD
        )
        expires = None if any(flags) and not is_settled else fields["expires"]
        row = scope, fields["id"], json.dumps(fields), expires, is_settled
        database.write("REPLACE INTO proposals VALUES (?, ?, ?, ?, ?)", *row)


def _changes(old: _OldFiles) -> None:
    for _, _, fields in old.objects("changes/*.json", **_RECORD):
        with suppress(
            TypeError, AttributeError, ValueError
        ):  # it is not whole, so it could not be undone
            record = change_log.from_json(fields)
            int(record.id, 16)
            queued = [file for file in record.files if file.path.startswith(_QUEUE)]
            proposals = [
                [file.scope, file.path[len(_QUEUE) : -5], not file.after] for file in queued
            ]
            topics = [file for file in record.files if file not in queued]
            change_log.add(record._replace(files=topics, proposals=proposals or None))


def _counts(old: _OldFiles) -> None:
    uses: dict[str, dict[str, list[float]]] = {}
    for scope, _, stored in old.objects("OWNER/uses.json", uses=dict):
        counts = stored["uses"].items()
        uses[scope] = {name: n for name, n in counts if isinstance(n, list) and len(n) == 2}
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
        (records.FOLLOWED, "OWNER/following/*.json"),
    ):
        for owner, name, stored in old.objects(pattern):
            kind.put(
                owner, name, {**stored, "form": stored["from"]} if "from" in stored else stored
            )
    for path, project in old.find("OWNER/guards.json", keep=True):  # its modes stay there
        stored = files.read_json(path)
        records.GUARD_COUNTS.put(
            project, "", {key: stored.get(key, {}) for key in ("overridden", "retired")}
        )
    for kind, name in ((records.SYNC, "sync-purged"), (records.CURSORS, "judged.log")):
        for scope, lines in old.lines(f"OWNER/{name}"):
            kind.put(scope, name.removesuffix(".log"), {"lines": list(filter(None, lines))})
    for path, scope in old.find("OWNER/heads/*"):
        head = (files.read_bytes(path) or b"").decode("ascii", "replace")
        records.CURSORS.put(scope, f"head {os.path.basename(path)}", {"commit": head})
    for scope, lines in old.lines("OWNER/synced"):
        records.NOTICES.put(
            scope, "synced", {"topics": lines[0].count("."), "conflicts": lines[0].count("c")}
        )
    for name, key in (("rules-left-out", "rules left out"), ("queue-overflowed", "overflow")):
        for path, owner in old.find(f"OWNER/{name}"):
            records.NOTICES.put(owner, key, {"time": os.path.getmtime(path)})
    for spent in ("OWNER/expiry-announced", "OWNER/unannounced", "guards"):
        list(old.find(spent))
