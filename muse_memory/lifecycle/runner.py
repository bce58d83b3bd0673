"""The boundary around every hook: any input gives valid output or none, and errors are logged."""

from __future__ import annotations

import json
import sys

from muse_memory import hosts
from muse_memory.errors import BusyError
from muse_memory.hosts.output import render
from muse_memory.lifecycle.hook import Hook, SwitchedOffError
from muse_memory.workspace import diagnostics

LARGEST_INPUT = 16 * 1024 * 1024
# event: (its module and script, seconds after which it starts no more work)
EVENTS = {
    "SessionStart": ("session_start", 4.0),
    "UserPromptSubmit": ("user_prompt_submit", 2.0),
    "PreToolUse": ("pre_tool_use", 1.0),
    "PermissionRequest": ("permission_request", 1.0),
    "PostToolUse": ("post_tool_use", 1.0),
    "PostToolUseFailure": ("post_tool_use_failure", 1.0),
    "PreCompact": ("pre_compact", 1.0),
    "Stop": ("stop", 3.0),
    "SubagentStart": ("subagent_start", 2.0),
    "SubagentStop": ("subagent_stop", 1.0),
    "SessionEnd": ("session_end", 0.2),
}


def main(name: str) -> None:
    """Answer the payload on stdin."""
    try:
        data = sys.stdin.buffer.read(LARGEST_INPUT)
        while sys.stdin.buffer.read(1 << 20):
            data = b""  # too large to use, but the host expects all of it to be read
        sys.stdout.buffer.write(respond(name, data))
        sys.stdout.buffer.flush()
    except Exception as error:
        diagnostics.report(name, error)


def respond(name: str, data: bytes) -> bytes:
    try:
        payload = json.loads(data.decode("utf-8", "replace").lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return b""
    if not isinstance(payload, dict):
        return b""
    module, seconds = EVENTS[name]
    hook = Hook(hosts.parse_event(name, payload), seconds)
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
    return render(name, hook.context, hook.notices, hook.request, hook.decision)
