"""SubagentStop: nothing is learned from a subagent, but `always_memorize` may ask it to save."""

from __future__ import annotations

from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child and event.agent:  # a host's own agents, such as its summariser, have no name
        from muse_memory.learn import always_memorize

        hook.request = always_memorize.request(hook.workspace, hook.session, event)
