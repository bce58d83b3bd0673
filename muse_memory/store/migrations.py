"""The one list of steps that make and upgrade `state.db`. Add to its end, and change no step."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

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
_LOCAL_STATE = """
CREATE TABLE records (kind TEXT, owner TEXT, key TEXT, value TEXT, time REAL, PRIMARY KEY (kind, owner, key));
CREATE INDEX records_by_age ON records (kind, time);
CREATE TABLE proposals (
    scope TEXT, id TEXT, fields TEXT, expires REAL, is_settled INT, PRIMARY KEY (scope, id)
);
CREATE TABLE uses (scope TEXT, name TEXT, count REAL, time REAL, PRIMARY KEY (scope, name)) WITHOUT ROWID;
CREATE TABLE tombstones (scope TEXT, mark TEXT, is_lasting INT, PRIMARY KEY (scope, mark));
CREATE TABLE activity (time REAL, project TEXT, entry TEXT);
CREATE INDEX activity_by_age ON activity (time);
CREATE TABLE changes (id TEXT PRIMARY KEY, time REAL, record TEXT);
CREATE INDEX changes_by_age ON changes (time);
CREATE TABLE moved_topics (id TEXT PRIMARY KEY, scope TEXT, name TEXT, change TEXT);
CREATE INDEX moved_topics_by_name ON moved_topics (scope, name)
"""
MIGRATIONS = [_SESSION_LOG, _LOCAL_STATE]


def migrate(db: sqlite3.Connection, if_blank: Callable[[], None]) -> None:
    """One transaction, so that a kill or a second process changes nothing."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        [version] = db.execute("PRAGMA user_version").fetchone()
        if not version:
            if_blank()
        for statement in (each for step in MIGRATIONS[version:] for each in step.split(";")):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {max(version, len(MIGRATIONS))}")
