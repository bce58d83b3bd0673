"""PermissionRequest: spare the user a prompt for reading memory, or for a save that was asked for."""

from __future__ import annotations

from muse_memory.hosts.event import READING_TOOLS
from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    tool = hook.event.tool
    if not tool.memory_tool:
        return
    from muse_memory.learn.permission import is_expected
    from muse_memory.workspace import worktrees

    start = hook.event.start
    if tool.id and start and (worktree := worktrees.entered(start, hook.event.cwd)) != start:
        worktrees.note_call(tool.id, worktree)
    # Requests and commands go to the main agent, so no write of a subagent is expected.
    is_safe = tool.memory_tool in READING_TOOLS or (
        not hook.event.child and is_expected(hook.workspace, hook.session, tool)
    )
    if is_safe and hook.workspace.config["enabled"]:
        hook.allow()
