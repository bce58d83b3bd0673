"""A project's local state: recurrence counts, last work, guard choices and opposite rules."""

from __future__ import annotations

import time

from muse_memory.record import Record
from muse_memory.store import files, locations

ONCE, ABSOLUTE, OFF = "once", "absolute", "off"  # how firm a guard is
MOST_COUNTS = 150  # of each sort
MOST_SESSIONS = 6  # told apart in one count; more run side by side only rarely
MOST_ASKS = 4  # about one thing
RECENT_PROMPTS = 50


def path_in(project_id: str, *name: str) -> str:
    return locations.state_path("scopes", project_id, *name)


def compiled_guards_folder() -> str:
    return locations.state_path("guards", "")


class _Stored(Record):
    """Two sessions that save at once may lose one's update."""

    def __init__(self, project_id: str, *name: str) -> None:
        self.path = path_in(project_id, *name)
        super().__init__(**files.read_json(self.path))

    def save(self) -> None:
        files.write_json(self.path, self.as_json())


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

    @property
    def is_due(self) -> bool:
        """Whether to ask the agent: after a request, only once it has recurred twice as often."""
        return self.asks < MOST_ASKS and self.sessions >= 2 * self.asked_at

    def note(self, session: str) -> bool:
        """Returns whether it is new in this session."""
        mark = files.fingerprint(session)[-6:]
        if mark in self.latest:
            return False
        self.sessions, self.seen = self.sessions + 1, int(time.time())
        self.latest = [*self.latest, mark][-MOST_SESSIONS:]
        return True


class Recurrence(_Stored):
    """What recurs across sessions: errors, and short requests."""

    errors: dict[str, Count] = {}  # by signature
    requests: dict[str, Count] = {}
    asked: str = ""  # for each recent prompt: 1 if its turn asked the agent to save
    opened: str = ""  # and 1 if it opened its session

    def __init__(self, project_id: str) -> None:
        super().__init__(project_id, "recurrence.json")
        self.errors, self.requests = (
            {key: Count(**fields) for key, fields in counts.items() if isinstance(fields, dict)}
            for counts in (self.errors, self.requests)
        )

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

    def save(self) -> None:
        """Keeps the newest, so that something can begin to recur, and what has recurred most."""
        for counts in (self.errors, self.requests):
            older = [
                (count.sessions, count.seen, n, key)
                for n, (key, count) in enumerate(counts.items())
            ]
            for *_, key in sorted(older[: -MOST_COUNTS // 2])[: -MOST_COUNTS // 2]:
                del counts[key]
        super().save()


class LastWork(_Stored):
    """Where the work on a branch stood when a turn last ended."""

    FOLDER, KEPT_DAYS = "last-work", 30
    session: str = ""
    time: int = 0
    prompt: str = ""
    reply: str = ""
    edited: list[str] = []

    def __init__(self, project_id: str, branch: str) -> None:
        super().__init__(project_id, self.FOLDER, f"{files.fingerprint(branch)}.json")


class GuardChoices(_Stored):
    """By each guard's key. No repository, import or sync can make one absolute or switch it off."""

    modes: dict[str, str] = {}  # the user's own
    overridden: dict[str, list[str]] = {}  # in which sessions
    # In how many sessions a fix's error had been met when the command worked again.
    retired: dict[str, int] = {}

    def __init__(self, project_id: str) -> None:
        super().__init__(project_id, "guards.json")

    def choose(self, key: str, mode: str) -> None:
        self.modes[key] = mode
        self.overridden.pop(key, None)
        self.save()


class RulePair(Record):
    id: str = ""
    one: str = ""  # a topic's ref
    other: str = ""  # another's, or an instruction file as ./PATH
    said: list[str] = []  # the ids of the two statements
    is_allowed: bool = False  # someone has chosen to keep both


class OppositeRules(_Stored):
    """The pairs that stand in one checkout. It holds names and ids, and no text."""

    state: str = ""  # of the topics and instruction files, when comparing began
    files: list[str] = []  # the instruction files, of any host, that were read then
    compared: int = 0  # how many rules, newest first
    pairs: list[RulePair] = []

    def __init__(self, project_id: str, root: str) -> None:
        super().__init__(project_id, f"opposed-{files.fingerprint(root)}.json")
        self.pairs = [RulePair(**fields) for fields in self.pairs if isinstance(fields, dict)]

    def allow(self, pair_id: str) -> None:
        for pair in self.pairs:
            pair.is_allowed |= pair.id == pair_id
        self.save()
