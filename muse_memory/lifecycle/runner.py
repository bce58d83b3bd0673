"""The boundary around every hook: any input gives valid output or none, and errors are logged."""

from __future__ import annotations

import json
import sys

from muse_memory import hosts
from muse_memory.errors import BusyError
from muse_memory.hosts.event import EVENTS
from muse_memory.lifecycle.hook import Hook, SwitchedOffError
from muse_memory.workspace import diagnostics

LARGEST_INPUT = 16 * 1024 * 1024


def main(name: str, host: str = "") -> None:
    """Answer the payload on stdin. Without a host's name, the sender is guessed."""
    try:
        data = sys.stdin.buffer.read(LARGEST_INPUT)
        while sys.stdin.buffer.read(1 << 20):
            data = b""  # too large to use, but the host expects all of it to be read
        sys.stdout.buffer.write(respond(name, data, host))
        sys.stdout.buffer.flush()
    except Exception as error:
        diagnostics.report(name, error)


def respond(name: str, data: bytes, host: str = "") -> bytes:
    try:
        payload = json.loads(data.decode("utf-8", "replace").lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return b""
    if not isinstance(payload, dict):
        return b""
    module, seconds, _ = EVENTS[name]
    hook = Hook(hosts.parse_event(name, payload, host), seconds)
    diagnostics.note_run(hook.event.host, name, diagnostics.RUNNING)
    outcome, log = diagnostics.OK, ""
    handler = __import__(f"muse_memory.lifecycle.{module}", fromlist=["handle"])
    for step in (handler.handle, Hook.close):
        try:
            step(hook)
        except (SwitchedOffError, BusyError):
            pass  # what is queued stays queued for the next turn
        except Exception as error:
            outcome = diagnostics.FAILED
            log = diagnostics.report(name, error)
    if name == "SessionStart" and outcome == diagnostics.FAILED and not hook.notices:
        # This is the hook that reports the others' failures, so nothing else would report its own.
        hook.notices.append(f"muse-memory could not load your memory; see {log}")
    diagnostics.note_run(hook.event.host, name, outcome)
    render = hosts.named(hook.event.host).render
    return render(hook.event, hook.context, hook.notices, hook.request, hook.decision)
