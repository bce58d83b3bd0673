"""What recurs across a project's sessions: errors, and short requests. Bounded, and local."""

from __future__ import annotations

import time

from muse_memory.record import Record
from muse_memory.store import files, locations

MOST_COUNTS = 150  # of each sort
MOST_SESSIONS = 6  # told apart in one count; more run side by side only rarely
RECENT_PROMPTS = 50


class Count(Record):
    text: str = ""  # redacted: the request, or the command that failed
    label: str = ""
    form: str = ""  # the part of the command that is sure to fail again
    terms: list[str] = []  # of a request
    sessions: int = 0
    latest: list[str] = []  # fingerprints of the last few sessions
    seen: int = 0  # when last
    asks: int = 0
    asked_at: int = 0  # how many sessions it had then
    fix: str = ""  # what last solved the error
    fixed_in: str = ""

    def note(self, session: str) -> bool:
        """Returns whether it is new in this session."""
        mark = files.fingerprint(session)[-6:]
        if mark in self.latest:
            return False
        self.sessions, self.seen = self.sessions + 1, int(time.time())
        self.latest = [*self.latest, mark][-MOST_SESSIONS:]
        return True


class Recurrence:
    """Two sessions that save at once may lose a count, which only delays a request."""

    def __init__(self, project_id: str) -> None:
        self.path = locations.state_path("scopes", project_id, "recurrence.json")
        stored = files.read_json(self.path, errors=dict, requests=dict, asked=str)
        self.errors = _counts(stored.get("errors", {}))  # by signature
        self.requests = _counts(stored.get("requests", {}))
        self.asked: str = stored.get("asked", "")  # for each recent prompt: 1 if its turn asked
        self.opened = str(stored.get("opened", ""))  # and 1 if it opened its session

    def note_prompt(self, *, opens_session: bool) -> None:
        self.opened = f"{self.opened}{opens_session:d}"[-RECENT_PROMPTS:]
        self.asked = f"{self.asked}0"[-RECENT_PROMPTS:]

    def note_ask(self) -> None:
        self.asked = f"{self.asked[:-1]}1"

    @property
    def share_asked(self) -> float:
        return self.asked.count("1") / RECENT_PROMPTS

    @property
    def prompts_in_a_session(self) -> float:
        return len(self.opened) / max(1, self.opened.count("1"))

    def as_bytes(self) -> bytes:
        counts = {"errors": _kept(self.errors), "requests": _kept(self.requests)}
        return files.to_json({**counts, "asked": self.asked, "opened": self.opened})

    def save(self) -> None:
        files.write(self.path, self.as_bytes())


def _counts(stored: dict[str, object]) -> dict[str, Count]:
    return {key: Count(**fields) for key, fields in stored.items() if isinstance(fields, dict)}


def _kept(counts: dict[str, Count]) -> dict[str, object]:
    """The newest, so that something can begin to recur, and those that have recurred most."""
    keys = list(counts)
    older = sorted(keys[: -MOST_COUNTS // 2], key=lambda k: (counts[k].sessions, counts[k].seen))
    kept = {*older[-MOST_COUNTS // 2 :], *keys[-MOST_COUNTS // 2 :]}
    return {key: counts[key].as_json() for key in keys if key in kept}
