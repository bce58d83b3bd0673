"""UserPromptSubmit: open the turn, inject the topics that match, and ask for a reflection if one is due."""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.hosts import slash_commands
from muse_memory.learn import notices
from muse_memory.learn import prompt as learning
from muse_memory.lifecycle.hook import Hook
from muse_memory.recall import asking_back, candidates, prompt


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child:
        return
    has_started = bool(hook.session.start)
    hook.notices, hook.session.held_notices = list(hook.session.held_notices), []
    ws, session = hook.workspace, hook.session
    if not has_started:  # SessionStart has not run, or could keep nothing
        from muse_memory.admin.open_workspace import migrate

        if not (event.shows_start_notices or hook.notices):
            hook.notices += notices.of_faults(ws, event.host)
        migrate(ws)
    if not (event.from_user and event.prompt.strip()):
        learning.from_hosts_prompt(ws, session, event)
        return
    session.end_overrides()
    if session.before_compaction and not event.tells_of_compaction:
        from muse_memory.recall import opening

        told = opening.build(ws, session, compacted=True)
        hook.inject("digest", told.text, told.refs)
    if ws.config["sync_remote"]:
        from muse_memory.sync.notices import since_last_prompt

        hook.notices += since_last_prompt(ws)
    command, arguments = slash_commands.typed_command(event.prompt)
    instruction = slash_commands.instruction_for(command, arguments, event.host) if command else ""
    if ws.config["always_memorize"]:
        from muse_memory.learn import always_memorize

        always_memorize.note_prompt(session, event.prompt, is_command=bool(instruction))
    if instruction and not event.expands_commands:
        hook.context.append(instruction)
    facts = candidates.facts_in_force(ws)
    if candidates.fact_stamps(facts) != session.facts:
        from muse_memory.recall import briefs

        hook.inject("prompt", briefs.changed_facts(ws, session, facts))
    named = asking_back.for_last_work(event.prompt, opens_session=not session.heard)
    asks_about_past = asking_back.about_the_past(event.prompt)
    if named is not None or (not command and asks_about_past):
        from muse_memory.recall import past_turns

        work = "" if named is None else past_turns.last_work(ws, session.id, named)
        is_past = not work and asks_about_past
        hook.inject(
            "prompt", past_turns.for_prompt(ws, session.id, event.prompt) if is_past else work
        )
    learned = learning.Learned()
    try:
        learned = learning.from_prompt(ws, session, event)
        hook.notices += notices.of_saves(ws, hook.notices)
    finally:  # a store that cannot be written to still recalls
        hook.answer = prompt.answer(
            ws, event.prompt, session.shown, learned.negated, explain=is_dry_run()
        )
        hook.inject("prompt", candidates.inject(ws, hook.answer.told, session.shown))
        hook.queued += learned.queued
        hook.context.append(learned.request)
