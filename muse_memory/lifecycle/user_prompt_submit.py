"""UserPromptSubmit: recall or stay silent, and queue what the user has just taught."""

from __future__ import annotations

from muse_memory.hosts.event import USER
from muse_memory.service import commands, notices
from muse_memory.learn import asking, capturing
from muse_memory.service.recall import injecting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child or not event.prompt.strip():  # a subagent's prompt is written by a model
        return
    ws = hook.workspace
    hook.notices += notices.overdue(ws) + notices.of_sync(ws)
    hook.session.state["turn"] = {"private": True} if capturing.has_private(event.prompt) else {}
    hook.session.state["failures"] = {}  # the user may have repaired anything meanwhile
    command, arguments = commands.typed_command(event.prompt)
    instruction = commands.instruction_for(command, arguments, event.host) if command else ""
    if instruction:
        hook.session.part("turn")["recites"] = True
    if ws.config["always_memorize"]:
        asking.note_prompt(hook.session, event.prompt, is_command=bool(instruction))
    if instruction and not event.expands_commands:
        hook.context.append(instruction)
    facts = injecting.facts_in_force(ws)
    if injecting.fact_stamps(facts) != hook.session.part("facts"):
        from muse_memory.service.recall import briefing

        hook.context.append(briefing.changed_facts(ws, hook.session, facts))
    offers = [] if instruction else injecting.relevant(ws, arguments if command else event.prompt)
    if command == "approve":
        from muse_memory.learn import review

        review.note_approval(ws, arguments)
    if command == "remember" and arguments.startswith("--"):
        from muse_memory.learn import typed_facts

        typed_facts.note(ws, arguments, event.session)
    queued = []
    try:
        queued = capturing.observe(ws, USER, event.prompt, session_id=event.session, afresh=True)
    finally:  # a store that cannot be written to still recalls
        taken_back = {ref for proposal in queued for ref in proposal.reverses}
        offers = [offer for offer in offers if offer.ref not in taken_back]
        hook.context.append(injecting.tell(ws, offers, hook.session.part("shown")))
    if command == "remember" and queued:
        hook.context.append(
            f'muse-memory: when you save this, pass replaces="{queued[0].id}" to memory_save.'
        )
    else:
        hook.context.append(asking.to_edit(hook.session, queued))
