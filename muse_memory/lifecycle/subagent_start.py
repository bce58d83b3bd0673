"""SubagentStart: a subagent sees no digest, so give it the facts, pins and rules, and its notebook."""

from __future__ import annotations

from muse_memory.lifecycle.hook import Hook
from muse_memory.recall import briefs


def handle(hook: Hook) -> None:
    for text in briefs.for_subagent(hook.workspace, hook.session, hook.event):
        hook.inject("subagent", text)
