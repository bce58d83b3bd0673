"""UserPromptSubmit: recall or stay silent, and queue what the user has just taught."""

from __future__ import annotations

from muse_memory.hosts.event import USER
from muse_memory.service import capturing, commands, injecting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child or not event.prompt.strip():  # a subagent's prompt is written by a model
        return
    ws = hook.workspace
    command, arguments = commands.typed_command(event.prompt)
    instruction = commands.instruction_for(command, arguments) if command else ""
    if not instruction:
        hook.context.append(
            injecting.for_prompt(ws, hook.session, arguments if command else event.prompt)
        )
    elif not event.expands_commands:
        hook.context.append(instruction)
    if command == "approve":
        from muse_memory.service import reviewing

        reviewing.note_approval(ws, arguments)
    queued = capturing.observe(ws, USER, event.prompt, session_id=event.session, afresh=True)
    if command == "remember" and queued:
        hook.context.append(
            f'muse-memory: when you save this, pass replaces="{queued[0].id}" to memory_save.'
        )
