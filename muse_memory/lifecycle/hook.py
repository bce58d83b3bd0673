"""One run of a hook. Any input gives valid output or none, and errors are logged."""

from __future__ import annotations

import os
import sys
import time

from muse_memory import hosts
from muse_memory.errors import BusyError
from muse_memory.hosts import ALLOW, DENY, Decision
from muse_memory.hosts.event import EVENTS
from muse_memory.record import parsed
from muse_memory.workspace import diagnostics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import Event
    from muse_memory.recall.preview import Queued
    from muse_memory.recall.prompt import Answer
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

_THOROUGH = ("SessionStart", "UserPromptSubmit", "SubagentStart")


class SwitchedOffError(Exception):
    """Memory is off for this project, so the hook ends without a word."""


class Hook:
    def __init__(self, event: Event, seconds: float) -> None:
        self.event = event
        self.context: list[str] = []  # for the model
        self.notices: list[str] = []  # for the user
        self.request = ""  # makes the agent take one more step before it stops
        self.decision: Decision | None = None  # on the tool call that is about to run
        self.answer: Answer | None = None  # what a prompt recalled, and why
        self.queued: list[Queued] = []  # what it taught
        self._deadline = time.monotonic() + seconds
        self._session: Session | None = None
        self._workspace: Workspace | None = None

    @property
    def session(self) -> Session:
        if self._session is None:
            from muse_memory.workspace.session import Session

            self._session = Session(self.event.session)
        return self._session

    @property
    def workspace(self) -> Workspace:
        if not self.workspace_even_if_off.config["enabled"]:
            if self.event.prompt or self.session.turn:  # memory may be on again by the reply
                from muse_memory.sessions import record

                record.note_off(self.workspace_even_if_off, self.session, self.event.prompt)
            raise SwitchedOffError
        return self.workspace_even_if_off

    @property
    def workspace_even_if_off(self) -> Workspace:
        if self._workspace is None:
            from muse_memory.workspace.scopes import BY_HOOK, Caller, Workspace

            wait = min(2, self._deadline - time.monotonic())
            host, session = self.event.host, self.event.session
            caller = Caller(
                BY_HOOK, host, session=session, deadline=self._deadline, lock_timeout=wait
            )
            caller.is_thorough = self.event.name in _THOROUGH
            self._workspace = Workspace(self.start, caller)
            self._warn_once(self._workspace.config.unclear)
        return self._workspace

    def _warn_once(self, problem: str) -> None:
        is_shown = self.event.name in ("SessionStart", "UserPromptSubmit") and not self.event.child
        if is_shown and problem != self.session.warned_of:
            self.session.warned_of = problem
            self.notices += [f"muse-memory: {problem}"] if problem else []

    def inject(self, why: str, text: str, refs: list[str] | None = None) -> None:
        """Give the model stored topics, and count them. Hit lines name their own `refs`."""
        if text:
            from muse_memory.search.render import refs_in

            self.context.append(text)
            self.session.note_told(refs or refs_in(text), why, len(text))

    def allow(self) -> None:
        """Let the tool call run unasked, if the host takes that here and nothing has denied it."""
        if self.event.takes_approval and not self.decision:
            self.decision = Decision(ALLOW)

    def deny(self, reason: str) -> None:
        self.decision = Decision(DENY, reason)

    @property
    def start(self) -> str:
        """A tool event's directory is the tool's, so the session remembers where it began."""
        event = self.event
        may_be_elsewhere = event.tool.name or event.child
        remembered = self.session.start if may_be_elsewhere and not event.start else ""
        start = next(filter(os.path.isdir, (event.start, remembered, event.cwd)), "") or os.getcwd()
        if not may_be_elsewhere:
            self.session.start = start
        if event.cwd != start:
            from muse_memory.workspace.worktrees import entered

            return entered(start, event.cwd)
        return start

    def close(self) -> None:
        if self.event.name == "SessionStart" and not self.event.shows_start_notices:
            self.session.held_notices = self.notices or self.session.held_notices
        session = self._session
        if session and session.timeline.entries and not session.is_private:
            ws = self._workspace or self.workspace
            if not ws.newer_format:
                session.save_with_timeline(ws, self.event)
        if self._workspace:
            self._workspace.__exit__()
        if self._session:
            self._session.save()


def main(name: str, host: str, data: bytes, *, renews_cues: bool = False) -> None:
    """Without a host's name, the sender is guessed."""
    try:
        sys.stdout.buffer.write(respond(name, data, host, renews_cues=renews_cues))
        sys.stdout.buffer.flush()
    except Exception as error:
        diagnostics.report(name, error)


def _renew_cues(hook: Hook) -> None:
    from muse_memory.guards.check import current

    if hook.start in (hook.event.start, hook.event.cwd):  # or the shortcut would not find them
        current(hook, with_cues=True)


def respond(name: str, data: bytes, host: str = "", *, renews_cues: bool = False) -> bytes:
    payload = parsed(data.decode("utf-8", "replace").lstrip("\ufeff"))
    if not isinstance(payload, dict):
        return b""
    module, seconds, _ = EVENTS[name]
    hook = Hook(hosts.parse_event(name, payload, host), seconds)
    diagnostics.note_run(hook.event.host, name, diagnostics.RUNNING)
    outcome = diagnostics.OK
    handler = __import__(
        f"muse_memory.lifecycle.{module.removesuffix('_failure')}", fromlist=["handle"]
    )
    for step in (handler.handle, *[_renew_cues] * renews_cues, Hook.close):
        try:
            step(hook)
        except (SwitchedOffError, BusyError):
            pass  # what is queued stays queued for the next turn
        except Exception as error:
            outcome = diagnostics.FAILED
            log = diagnostics.report(name, error)
            if name == "SessionStart" and not hook.notices:
                # This hook reports the others' failures, so nothing else would report its own.
                hook.notices.append(f"muse-memory could not load your memory; see {log}")
    diagnostics.note_run(hook.event.host, name, outcome)
    render = hosts.named(hook.event.host).render
    return render(hook.event, hook.context, hook.notices, hook.request, hook.decision)
