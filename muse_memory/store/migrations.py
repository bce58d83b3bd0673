"""The one list of steps that make and upgrade `state.db`. Add to its end, and change no step."""

from __future__ import annotations

import glob
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import Any

from muse_memory.record import has_shape, parse_json
from muse_memory.store import files, locations

_SESSION_LOG = """
CREATE TABLE turns (
    id TEXT PRIMARY KEY, project TEXT, session TEXT, host TEXT, branch TEXT, time REAL, logged REAL,
    mark TEXT, prompt TEXT, reply TEXT, is_open INT, read_outside INT, state TEXT, seen_calls INT
);
CREATE INDEX turns_by_state ON turns (project, host, state, time);
CREATE INDEX turns_by_session ON turns (session, time);
CREATE INDEX turns_by_branch ON turns (project, branch, time);
CREATE INDEX turns_by_mark ON turns (project, mark);
CREATE INDEX turns_by_age ON turns (logged);
CREATE TABLE calls (
    turn TEXT, number INT, kind TEXT, text TEXT, outcome TEXT, error TEXT, signature TEXT, said TEXT,
    PRIMARY KEY (turn, number)
) WITHOUT ROWID;
CREATE INDEX calls_by_error ON calls (signature) WHERE signature != '';
CREATE TABLE withdrawn_turns (project TEXT, mark TEXT, PRIMARY KEY (project, mark)) WITHOUT ROWID;
CREATE TABLE errors (
    project TEXT, signature TEXT, form TEXT, sessions INT, latest TEXT, seen REAL,
    PRIMARY KEY (project, signature)
) WITHOUT ROWID;
CREATE TABLE conversations (
    id TEXT PRIMARY KEY, project TEXT, host TEXT, had_private INT, read_outside INT, asked TEXT,
    attends INT, seen REAL
);
CREATE INDEX conversations_attending ON conversations (project, attends);
CREATE TABLE requests (
    project TEXT, host TEXT, unanswered INT, turns_since INT, is_hastened INT,
    PRIMARY KEY (project, host)
);
CREATE TABLE batches (id TEXT PRIMARY KEY, project TEXT, host TEXT, turns TEXT, may_resend INT, time REAL);
CREATE TABLE watch (id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, text TEXT, turn TEXT, time REAL);
CREATE TABLE unshown (
    id INTEGER PRIMARY KEY, project TEXT, change TEXT, ref TEXT, action TEXT, text TEXT, time REAL
);
CREATE TABLE openings (project TEXT PRIMARY KEY, time REAL)
"""


def _start_session_log(db: sqlite3.Connection) -> list[str]:
    """It takes over three kinds of file: counts of errors, the last work, and who was private."""
    for statement in _SESSION_LOG.split(";"):
        db.execute(statement)
    taken = []
    for path, stored in _stored("scopes", "*", "recurrence.json"):
        errors = stored.get("errors")
        for signature, count in errors.items() if isinstance(errors, dict) else ():
            if has_shape(count, {"sessions": int, "latest": list}):
                latest = " ".join(map(str, count["latest"]))
                known = str(count.get("form", "")), count["sessions"], latest, time.time()
                db.execute(
                    "INSERT INTO errors VALUES (?, ?, ?, ?, ?, ?)",
                    (_above(path, 1), signature, *known),
                )
        taken.append(path)
    for path, work in _stored("scopes", "*", "last-work", "*.json"):
        if has_shape(work, {"time": int}):
            _add_last_work(db, _above(path, 2), _above(path, 0).removesuffix(".json"), work)
        taken.append(path)
    for path, session in _stored("sessions", "*.json"):
        if not (isinstance(session.get("turn"), dict) or session.get("had_private")):
            continue  # today's, after the database was lost: it stays unknown
        flags = bool(session.get("had_private")), bool(session.get("read_outside"))
        row = _above(path, 0).removesuffix(".json"), *flags, time.time()
        db.execute("INSERT INTO conversations VALUES (?, '', '', ?, ?, '', 0, ?)", row)
    return taken


def _add_last_work(db: sqlite3.Connection, project: str, branch: str, work: dict[str, Any]) -> None:
    turn = os.urandom(5).hex()
    session, prompt, reply = (str(work.get(key, "")) for key in ("session", "prompt", "reply"))
    row = turn, project, session, branch, work["time"], work["time"], prompt, reply
    db.execute("INSERT INTO turns VALUES (?, ?, ?, '', ?, ?, ?, '', ?, ?, 0, 0, 'done', 0)", row)
    for number, path in enumerate(work["edited"] if has_shape(work, {"edited": list}) else (), 1):
        db.execute(
            "INSERT INTO calls VALUES (?, ?, 'edit', ?, 'ok', '', '', '')",
            (turn, number, str(path)),
        )


def _stored(*pattern: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in glob.glob(os.path.join(glob.escape(locations.state_path()), *pattern)):
        yield path, parse_json(files.read_bytes(path) or b"") if os.path.isfile(path) else {}


def _above(path: str, levels: int) -> str:
    return path.split(os.sep)[-1 - levels]


# Each returns the files that it has taken in, which are removed once that is committed.
MIGRATIONS: list[Callable[[sqlite3.Connection], list[str]]] = [_start_session_log]


def migrate(db: sqlite3.Connection) -> None:
    """One transaction, so that a kill or a second process changes nothing."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        [version] = db.execute("PRAGMA user_version").fetchone()
        taken = [path for step in MIGRATIONS[version:] for path in step(db)]
        db.execute(f"PRAGMA user_version = {max(version, len(MIGRATIONS))}")
    for path in filter(os.path.isfile, taken):
        files.remove(path)
