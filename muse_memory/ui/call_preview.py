"""Previewing a command or an edit: the hook's own check, in a dry run."""

from __future__ import annotations

from muse_memory import hosts
from muse_memory.dry_run import DryRun
from muse_memory.guards.check import before_call
from muse_memory.lifecycle.hook import Hook
from muse_memory.lifecycle.prompt_preview import SECONDS


def preview_call(start: str, host: str, command: str, file: str, text: str) -> str:
    """Why a new session's call would be stopped; empty if it would run."""
    event = hosts.named(host).event({"hook_event_name": "PreToolUse", "cwd": start})
    event.tool.command, event.tool.added_text = command, {file: text} if file else {}
    hook = Hook(event, SECONDS)  # of a session with no id, which is never stored
    with DryRun(), hook.workspace_even_if_off:
        return before_call(hook)
