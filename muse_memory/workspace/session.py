"""A session's state between hooks, and adding to the timeline from outside a hook."""

from __future__ import annotations

import os

from muse_memory.record import Record
from muse_memory.store import files, locations, timeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.event import Event
    from muse_memory.workspace.scopes import Workspace

ABANDONED_DAYS = 7
MOST_HEARD = 50

# For each topic in a context: the stamp of its file, and the passage that was told.
Shown = dict[str, list[int]]
LONGEST_TURN = 6 * 3600


class Session(Record):
    start: str = ""  # the directory that it began in
    root: str = ""  # of its checkout, which the log leaves out of paths
    turn: str = ""  # the id of the turn in the log that is still open
    logs_work: bool = False  # whether that turn's calls and reply may be logged
    is_private: bool = False  # this turn
    quotes_memory: bool = False  # memory was listed or changed, so the reply may repeat it
    calls: int = 0  # in this turn
    heard: list[str] = []  # fingerprints of the latest prompts, to pass over in the transcript
    warned_of: str = ""  # the fault in the settings that the user has been shown
    shown: Shown = {}
    shown_to_subagents: dict[str, Shown] = {}
    before_compaction: Shown = {}
    facts: dict[str, int] = {}  # the stamp of each keyed fact, as this context knows it

    stopped: dict[str, list[str]] = {}  # for each guard, fingerprints of the calls that it stopped
    overridden: list[str] = []  # guards that are quiet, because such a call was made again
    steps_due: list[str] = []  # guards whose first step has not run since the last edit

    memorized: list[str] = []  # the agents that `always_memorize` has asked since the last prompt

    def __init__(self, session_id: str) -> None:
        self.id = session_id
        self.timeline = timeline.Timeline()  # of this hook alone
        self._path = locations.state_path("sessions", files.fingerprint(session_id) + ".json")
        super().__init__(**self._read())
        self._as_read = self.as_json()

    def _read(self) -> dict[str, Any]:
        try:
            return files.read_json(self._path) if self.id else {}
        except OSError:
            return {}

    def shown_to(self, subagent: str) -> Shown:
        """A subagent has a context of its own."""
        return self.shown_to_subagents.setdefault(subagent, {}) if subagent else self.shown

    def note_told(self, refs: list[str], why: str, chars: int) -> None:
        self.timeline.add(timeline.TOLD, refs, why=why, chars=chars)

    def note_came_back(self, refs: list[str], why: str) -> None:
        """A mistake has recurred although these topics cover it."""
        self.timeline.add(timeline.CAME_BACK, refs, why=why)

    def note_turn_ended(self) -> None:
        self.timeline.add(timeline.TURN_ENDED)

    def note_heard(self, prompt: str) -> None:
        self.heard = [*self.heard, _mark(prompt)][-MOST_HEARD:]

    def has_heard(self, prompt: str) -> bool:
        return _mark(prompt) in self.heard

    def save(self) -> None:
        """Write only the fields that changed: hooks for parallel tool calls overlap."""
        now = self.as_json()
        changed = {
            name for name in {*now, *self._as_read} if now.get(name) != self._as_read.get(name)
        }
        if changed and self.id:
            others = {name: value for name, value in self._read().items() if name not in changed}
            files.write_json(self._path, {**now, **others})
            self._as_read = now

    def drop(self) -> None:
        files.remove(self._path)
        self.id = ""


def _mark(prompt: str) -> str:
    """Too short to give the prompt away."""
    return files.fingerprint(" ".join(prompt[:2000].split())[:200])[-5:]


def note_activity(ws: Workspace, event: Event) -> None:
    """For `log`, which shows changes among the sessions that made them."""
    if not ws.newer_format:
        now = timeline.Timeline()
        now.add(timeline.STARTED if event.name == "SessionStart" else timeline.ENDED)
        now.save(ws.project.id, event.host, event.session)


def note_in_timeline(
    ws: Workspace, verb: str, refs: list[str], session: str = "", **fields: object
) -> None:
    """Add to the timeline from outside a hook, where no session is known."""
    if not refs or ws.is_read_only:
        return
    if not (ws.caller.is_agent and _may_be_private(ws)):
        now = timeline.Timeline()
        now.add(verb, refs, **fields)
        now.save(ws.project.id, ws.caller.host, session or ws.caller.session)


def _may_be_private(ws: Workspace) -> bool:
    """A tool call does not say whose it is, so a private turn anywhere in the checkout counts."""
    folder, root = locations.state_path("sessions"), os.path.join(ws.root, "")
    roots = root, os.path.join(ws.project.root, "")  # it may have entered this worktree from there
    for path in (os.path.join(folder, name) for name in files.names_in(folder)):
        if path.endswith(".json") and files.age(path) < LONGEST_TURN:
            session = files.read_json(path)
            start = os.path.join(os.path.realpath(str(session.get("start", root))), "")
            if session.get("is_private") and start.startswith(roots):
                return True
    return False
