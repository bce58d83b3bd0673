"""In how many sessions each error was met, by its signature. It outlasts the turns themselves."""

from __future__ import annotations

import time

from muse_memory.store import database, files

MOST_ERRORS = 2000  # in a project
MOST_SESSIONS = 6  # told apart; more run side by side only rarely


class KnownError:
    def __init__(self, form: str, sessions: int) -> None:
        self.form = form  # the part of the command that is sure to fail again
        self.sessions = sessions


def of_project(project: str) -> dict[str, KnownError]:
    query = "SELECT signature, form, sessions FROM errors WHERE project = ? ORDER BY seen DESC"
    return {signature: KnownError(*rest) for signature, *rest in database.rows(query, project)}


def sessions_with(project: str, signature: str) -> int:
    query = "SELECT sessions FROM errors WHERE project = ? AND signature = ?"
    return database.value(query, project, signature) or 0


def note(project: str, session: str, signature: str, form: str) -> bool:
    """Returns whether the error is new in this session."""
    query = "SELECT form, sessions, latest FROM errors WHERE project = ? AND signature = ?"
    mark = files.fingerprint(session)[-6:]
    with database.Transaction():
        [(known_form, sessions, latest)] = database.rows(query, project, signature) or [("", 0, "")]
        if mark in latest:
            return False
        latest = " ".join([*latest.split(), mark][-MOST_SESSIONS:])
        row = project, signature, form or known_form, sessions + 1, latest, time.time()
        database.write("REPLACE INTO errors VALUES (?, ?, ?, ?, ?, ?)", *row)
        ranked = (
            "SELECT signature FROM errors WHERE project = ?1 ORDER BY sessions > 1 DESC, seen DESC"
        )
        surplus = f"project = ?1 AND signature IN ({ranked} LIMIT -1 OFFSET {MOST_ERRORS})"
        database.write(f"DELETE FROM errors WHERE {surplus}", project)
    return True
