"""Previewing a prompt or a call: the hooks' own code, in a dry run."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory import hosts
from muse_memory.dry_run import DryRun
from muse_memory.guards.check import before_call
from muse_memory.hosts import Host, fitted
from muse_memory.hosts.event import Event
from muse_memory.lifecycle import session_start, user_prompt_submit
from muse_memory.lifecycle.hook import Hook, SwitchedOffError
from muse_memory.recall import preview

SECONDS = 30  # a dry run cannot keep an index, so it may have more to read than a hook has


class PromptPreview(NamedTuple):
    """`digest` and `injected` are all that the model gets at the start, and with the prompt."""

    enabled: bool
    digest: str
    injected: str
    matches: list[preview.Match]
    captures: list[preview.Capture]


def preview_prompt(start: str, host_name: str, prompt: str) -> PromptPreview:
    host = hosts.named(host_name)

    def event(name: str, **fields: str) -> Event:  # of a session with no id, which is never stored
        payload = {"hook_event_name": name, "cwd": start, **fields}
        made = host.event(payload)  # `parse` would take up the session that started this process
        made.expands_commands = host.parse(payload).expands_commands
        return made

    hook = Hook(event("SessionStart", source="startup"), SECONDS)
    hook.session.id = "preview"  # a session with none has no turns, and is never asked to reflect
    with DryRun(), hook.workspace_even_if_off as ws:
        try:
            session_start.handle(hook)
        except SwitchedOffError:
            return PromptPreview(False, "", "", [], [])
        digest = _delivered(host, hook)
        hook.event, hook.context = event("UserPromptSubmit", prompt=prompt), []
        user_prompt_submit.handle(hook)
        injected = _delivered(host, hook)
        matches = preview.matches(hook.answer, injected) if hook.answer else []
        captures = preview.captures(ws, hook.event.prompt, hook.queued, injected)
        return PromptPreview(True, digest, injected, matches, captures)


def _delivered(host: Host, hook: Hook) -> str:
    is_taken = host.render(hook.event, hook.context, [], "", None)
    return fitted(hook.context, host.context_bytes) if is_taken else ""


def preview_call(start: str, host: str, command: str, file: str, text: str) -> str:
    """Why a new session's call would be stopped; empty if it would run."""
    event = hosts.named(host).event({"hook_event_name": "PreToolUse", "cwd": start})
    event.tool.command, event.tool.added_text = command, {file: text} if file else {}
    hook = Hook(event, SECONDS)  # of a session with no id, which is never stored
    with DryRun(), hook.workspace_even_if_off:
        return before_call(hook)
