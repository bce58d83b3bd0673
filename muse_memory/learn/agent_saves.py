"""A save by the agent or the CLI: it may answer a proposal, or be held for review."""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import Remedy, UserError
from muse_memory.extract.contradiction import contradiction
from muse_memory.extract.signals import kind_of
from muse_memory.extract.similarity import Statement, covers
from muse_memory.learn import fact_commands, proposals, review
from muse_memory.learn.file_proposals import withdraw
from muse_memory.search.entry import RULE_KINDS
from muse_memory.store import queue, timeline
from muse_memory.store.queue import Proposal
from muse_memory.topics.compare import Comparison, claims
from muse_memory.topics.results import Saved
from muse_memory.topics.save import Note, cleaned
from muse_memory.topics.save import save as save_note
from muse_memory.workspace import outside_text, refs, session, tombstones
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing


def save(
    ws: Workspace,
    note: Note,
    scope_name: str | None = None,
    *,
    supersedes: str = "",
    replaces: str = "",
    if_revision: str = "",
) -> Saved:
    """`replaces` is the id of the proposal that this answers. It may have gone meanwhile."""
    is_agent = ws.caller.is_agent
    named = queue.find(ws.all_scopes, replaces)
    if named and named.from_tool and is_agent:
        raise review.needs_the_user(named)
    named = named if isinstance(named, Proposal) else None
    is_users_word = bool(named and named.source == proposals.PROMPT)
    is_untrusted = is_agent and not is_users_word and outside_text.was_read(ws.project.id)
    if is_untrusted and outside_text.is_instruction(note._asdict()):
        return _hold_for_review(ws, note, scope_name)
    answered = named or (_restated_proposal(ws, note.text, note.kind) if is_agent else None)
    if answered:
        note = _with_proposals_metadata(note, answered)
        if not (scope_name or refs.split_scope(note.topic)[0]):
            scope_name = answered.scope.name
    if named and is_users_word:
        supersedes = supersedes or _contradicted_topic(ws, named)
    result = save_note(
        ws,
        note,
        scope_name,
        supersedes=supersedes,
        is_users_word=is_users_word,
        if_revision=if_revision,
    )
    if answered:
        session.note_in_timeline(
            ws, timeline.ANSWERED, [result.file], answered.session_id, request=answered.id
        )
    if not is_dry_run():
        _close_proposals(ws, note.text, answered)
    return result


def _hold_for_review(ws: Workspace, note: Note, scope_name: str | None) -> Saved:
    scope = ws.scope(refs.split_scope(note.topic, scope_name)[0])
    clean = cleaned(note, scope)
    if len(clean.text) > 2000:
        raise UserError(
            "after reading the web, a rule waits for review; give it in 2,000 characters"
        )
    kind = clean.kind if clean.kind in RULE_KINDS or clean.pinned or clean.key else "rule"
    held = proposals.new(ws, scope, clean.text, kind or "fact", 3, proposals.OUTSIDE)
    held.detail = "the agent, after reading the web or another server's tool"
    held.title, held.description, held.tags = clean.title, clean.description, clean.tags
    held.pinned, held.guard = clean.pinned, clean.guard
    if not clean.key and (conflicts := Comparison(ws, scope, clean.text).conflicts(held.kind)):
        held.note_conflict(conflicts[0].ref, conflicts[0].said)
    ws.require_writable()
    if not is_dry_run():
        queue.add(
            fact_commands.command(ws, held, clean.key) if clean.key else held,
            ws.config["max_pending"],
        )
    lead = "this session has read text from outside, so the user has to accept it"
    hint = Remedy("/approve", held.id, lead=lead)
    return Saved("held", scope.name, held.id, read=None, redacted=False, revision="", hint=hint)


def _restated_proposal(ws: Workspace, text: str, kind: str) -> Proposal | None:
    """The proposal that the agent is saving without giving its id, if any."""
    ours = Statement(text[:1000])
    for proposal in (p for scope in ws.scopes for p in reversed(queue.proposals(scope))):
        program = proposal.command.partition(" ")[0]
        is_lesson = proposal.source == proposals.FAILURE and kind in ("", "fix") and program in text
        if is_lesson and proposal.command and covers(text, proposal.command):
            return proposal
        is_open = proposal.fresh and proposal.source == proposals.PROMPT
        if is_open and not proposal.filed and covers(text, proposal.text):
            said = Statement(proposal.text)
            if not (contradiction(ours, said) or proposal.reverses):
                return proposal
    return None


def _with_proposals_metadata(note: Note, proposal: Proposal) -> Note:
    if proposal.source == proposals.PROMPT:
        kind = note.kind or (proposal.kind if proposal.kind != "note" else "")
        own_kind = kind_of(note.text)
        if not note.kind and kind not in RULE_KINDS and own_kind in RULE_KINDS:
            kind = own_kind
        importance = note.importance or max(4, proposal.importance)  # the user had to say it
        return note._replace(kind="" if note.key and not note.kind else kind, importance=importance)
    # The user did not open this request, so its answer is never more than a fix.
    fields = {**note.fields, "command": proposal.command} if proposal.command else note.fields
    return note._replace(
        kind="fix",
        tags=[*(tag for tag in note.tags if tag not in RULE_KINDS), *proposal.tags],
        importance=note.importance and min(note.importance, 4),
        pinned=False,
        key="",
        fields=fields,
    )


def _contradicted_topic(ws: Workspace, proposal: Proposal) -> str:
    """The topic that the user spoke against, if it still says that and nothing else."""
    for ref in (*proposal.reverses, proposal.contradicts):
        name, _, path = ref.partition("/")
        for scope in (scope for scope in ws.scopes if scope.name == name and not scope.shared):
            said = claims(topic) if (topic := scope.read(path)) else []
            is_same = ref in proposal.reverses or proposal.contradicted in map(queue.id_of, said)
            # One project's remark may be just an exception to what holds in all the others.
            if len(said) == 1 and is_same and scope.name == proposal.scope.name:
                return ref
    return ""


def _close_proposals(ws: Workspace, text: str, answered: Proposal | None) -> None:
    if answered and answered.filed:
        with changing(ws, "save") as change:
            withdraw(change, answered)
    if answered:
        tombstones.dequeue(answered)
    review.drop_covered(ws, text, by_user=not ws.caller.is_agent)
