"""A session's state between hooks, and adding to the timeline from outside a hook."""

from __future__ import annotations

import os
import time

from muse_memory.record import Record
from muse_memory.store import conversations, database, files, records, timeline
from muse_memory.store.project_state import forget_files_told

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.event import Event
    from muse_memory.workspace.scopes import Workspace

MOST_HEARD = 50

# For each topic in a context: the stamp of its file, and the passage that was told.
Shown = dict[str, list[int]]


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
    held_notices: list[str] = []  # from its start, for a host that shows them only in a turn
    shown: Shown = {}
    shown_to_subagents: dict[str, Shown] = {}
    before_compaction: Shown = {}
    facts: dict[str, int] = {}  # the stamp of each keyed fact, as this context knows it

    stopped: dict[str, list[str]] = {}  # for each guard, fingerprints of the calls that it stopped
    overridden: list[str] = []  # guards that are quiet, because such a call was made again
    overridden_before: list[str] = []  # in an earlier turn of this context
    steps_due: list[str] = []  # guards whose first step has not run since the last edit

    meant: dict[str, str] = {}  # the topics that the last /forget or the like is about: its name
    memorized: list[str] = []  # the agents that `always_memorize` has asked since the last prompt

    def __init__(self, session_id: str) -> None:
        self.id = session_id
        self.timeline = timeline.Timeline()  # of this hook alone
        self._key = files.fingerprint(session_id)
        super().__init__(**(records.SESSIONS.get("", self._key) if session_id else {}))
        self._as_read = self.as_json()

    def shown_to(self, subagent: str) -> Shown:
        """A subagent has a context of its own."""
        return self.shown_to_subagents.setdefault(subagent, {}) if subagent else self.shown

    def end_overrides(self) -> None:
        """An override lasts for its turn, and a second one for the context."""
        for name in set(self.overridden) - set(self.overridden_before):
            self.stopped = {key: marks for key, marks in self.stopped.items() if key != name}
            self.overridden = [each for each in self.overridden if each != name]
            self.overridden_before = [*self.overridden_before, name]

    def begin_context(self) -> None:
        """A new one has not decided anything, nor been told of any file."""
        forget_files_told(self.id)
        self.stopped, self.overridden, self.overridden_before = {}, [], []

    def note_told(self, refs: list[str], why: str, chars: int) -> None:
        self.timeline.add(timeline.TOLD, refs, why=why, chars=chars)

    def note_came_back(self, refs: list[str], why: str) -> None:
        """A mistake has recurred although these topics cover it."""
        self.timeline.add(timeline.CAME_BACK, refs, why=why)

    def note_started(self) -> None:
        self.timeline.add(timeline.STARTED)

    def note_turn_ended(self) -> None:
        self.timeline.add(timeline.TURN_ENDED)

    def note_heard(self, prompt: str) -> None:
        self.heard = [*self.heard, _mark(prompt)][-MOST_HEARD:]

    def has_heard(self, prompt: str) -> bool:
        return _mark(prompt) in self.heard

    def save(self) -> None:
        """Hooks for parallel calls overlap, so each writes only what it has changed."""
        now = self.as_json()
        if now != self._as_read and self.id:
            with database.Transaction():
                stored = records.SESSIONS.get("", self._key)
                records.SESSIONS.put("", self._key, _merged(self._as_read, now, stored))
            self._as_read = now

    def save_with_timeline(self, ws: Workspace, event: Event) -> None:
        """In one commit, which is most of what each costs."""
        if files.can_write(database.path()):
            with database.Transaction():
                self.timeline.save(ws.project.id, event.host, event.session)
                database.write_if_possible(ws.bookkeeping)
                self.save()
        else:
            self.timeline.save(ws.project.id, event.host, event.session)

    def drop(self) -> None:
        records.SESSIONS.remove("", self._key)
        self.id = ""


def _merged(before: Any, ours: Any, theirs: Any) -> Any:
    """`theirs`, with the changes from `before` to `ours`. None stands for what is absent."""
    if ours == before:
        return theirs
    if theirs == before or not isinstance(theirs, (dict, list)):
        return ours
    before, ours = before or type(theirs)(), ours or type(theirs)()
    if isinstance(theirs, dict) and isinstance(ours, dict):
        merged = {k: _merged(before.get(k), ours.get(k), theirs.get(k)) for k in {**theirs, **ours}}
        return {key: value for key, value in merged.items() if value is not None}
    if not all(isinstance(item, str) for item in theirs):  # a pair, not a set
        return ours or None
    return [item for item in dict.fromkeys([*theirs, *ours]) if item in ours or item not in before]


def _mark(prompt: str) -> str:
    """Too short to give the prompt away."""
    return files.mark_of(" ".join(prompt[:2000].split())[:200])[-5:]


def note_ended(ws: Workspace, event: Event) -> None:
    """For `log`, which shows changes among the sessions that made them."""
    if not ws.newer_format:
        now = timeline.Timeline()
        now.add(timeline.ENDED)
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
    roots = tuple(os.path.join(root, "") for root in (ws.root, ws.project.root))
    recent = records.SESSIONS.of(since=time.time() - conversations.LONGEST_TURN).values()
    starts = (str(each.get("start", ws.root)) for each in recent if each.get("is_private"))
    return any(os.path.join(os.path.realpath(start), "").startswith(roots) for start in starts)
