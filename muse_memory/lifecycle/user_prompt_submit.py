"""UserPromptSubmit: inject the topics that match, and queue what the prompt teaches."""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.hosts import slash_commands
from muse_memory.learn import notices
from muse_memory.learn.learner import Learner
from muse_memory.recall import candidates, prompt
from muse_memory.workspace import outside_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child:
        return
    has_started = bool(hook.session.start)
    ws, session = hook.workspace, hook.session
    if not has_started:  # SessionStart has not run
        from muse_memory.admin.open_workspace import migrate

        migrate(ws)
    outside_text.note_working(ws.project.id, session)
    if not (event.from_user and event.prompt.strip()):
        return
    hook.notices += notices.deferred(ws)
    if session.before_compaction and not event.tells_of_compaction:
        from muse_memory.recall import digest

        hook.inject("digest", digest.build(ws, session, compacted=True)[0])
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
    asks_for_last_work = prompt.asks_for_last_work(event.prompt, opens_session=not session.heard)
    if asks_for_last_work:
        hook.inject("prompt", prompt.last_work(ws, session))
    _note_command(hook, command, arguments)
    learner = Learner(ws, session)
    try:
        with learner:
            learner.begin_turn(event.prompt)
            learner.turn.quotes_memory = bool(instruction)
            learner.turn.asks_for_last_work = asks_for_last_work
    finally:  # a store that cannot be written to still recalls
        taken_back = {ref for p in learner.queued for ref in (*p.reverses, p.contradicts)}
        hook.answer = prompt.answer(
            ws, event.prompt, session.shown, taken_back, explain=is_dry_run()
        )
        hook.inject("prompt", candidates.inject(ws, hook.answer.told, session.shown))
        hook.queued += learner.queued
        hook.context += learner.requests


def _note_command(hook: Hook, command: str, arguments: str) -> None:
    if command == "approve":
        from muse_memory.learn import review

        review.note_approval(hook.workspace, arguments)
    if command == "remember" and arguments.startswith("--"):
        from muse_memory.learn import fact_commands

        if fact := fact_commands.enqueue(hook.workspace, arguments, hook.event.session):
            hook.queued.append(fact)
