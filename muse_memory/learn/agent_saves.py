"""A save by the agent or the CLI: it may reword a proposal, or be held for review."""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import Remedy, UserError
from muse_memory.extract.contradiction import negates
from muse_memory.extract.similarity import Statement, share_a_subject, subject_words
from muse_memory.extract.statements import kind_of
from muse_memory.learn import fact_commands, proposals, review
from muse_memory.learn.file_proposals import withdraw
from muse_memory.search.entry import RULE_KINDS
from muse_memory.store import conversations, queue, turns
from muse_memory.store.queue import Proposal
from muse_memory.topics.compare import Comparison
from muse_memory.topics.results import Saved
from muse_memory.topics.save import Note, cleaned
from muse_memory.topics.save import save as save_note
from muse_memory.workspace import outside_text, refs, tombstones
from muse_memory.workspace.scopes import KNOWN, Workspace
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
    """`replaces` is the id of the proposal that this rewords. It may have gone meanwhile."""
    is_agent = ws.caller.is_agent
    named = queue.find(ws.scopes(KNOWN), replaces)
    if named and named.from_tool and is_agent:
        raise review.needs_the_user(named)
    named = named if isinstance(named, Proposal) else None
    is_users_word = bool(named and named.source == proposals.PROMPT)
    is_users_word &= bool(named and subject_words(note.text) & subject_words(named.text))
    if is_agent and not is_users_word and outside_text.was_read(ws.project.id):
        rule = _rule_named(ws, supersedes, scope_name)
        if rule or outside_text.is_instruction(note._asdict()):
            return _hold_for_review(ws, note, scope_name, rule)
    reworded = named or (_restated_proposal(ws, note.text) if is_agent else None)
    if reworded:
        note = _with_proposals_metadata(note, reworded)
        if not (scope_name or refs.split_scope(note.topic)[0]):
            scope_name = reworded.scope.name
        supersedes = supersedes or _negated_topic(ws, reworded)
    if is_agent and (turn := _current_turn(ws)):
        note = note._replace(fields={**note.fields, "turn": turn})
    result = save_note(
        ws,
        note,
        scope_name,
        supersedes=supersedes,
        is_users_word=is_users_word,
        if_revision=if_revision,
    )
    if not is_dry_run():
        _close_proposals(ws, note.text, reworded)
    return result


def _current_turn(ws: Workspace) -> str:
    """The latest in the project, if a session is at work: a call does not say whose it is."""
    is_at_work = conversations.WORKING in (
        c.attends for c in conversations.attending(ws.project.id)
    )
    latest = turns.on_branch(ws.project.id, ws.project.branch, 1) if is_at_work else []
    return latest[0].id if latest and latest[0].is_open else ""


def _rule_named(ws: Workspace, name: str, scope_name: str | None) -> str:
    if not name:
        return ""
    scope, path = refs.find(ws, name, scope_name, to_read=True)
    topic = scope.read(path)
    return scope.ref(path) if topic and outside_text.instructs(topic) else ""


def _hold_for_review(ws: Workspace, note: Note, scope_name: str | None, replaced: str) -> Saved:
    scope = ws.scope(refs.split_scope(note.topic, scope_name)[0])
    clean = cleaned(note, scope)
    if len(clean.text) > 2000:
        raise UserError(
            "after reading the web, a rule waits for review; give it in 2,000 characters"
        )
    is_as_given = clean.kind in RULE_KINDS or clean.pinned or clean.key or replaced
    clean = clean._replace(kind=(clean.kind or "fact") if is_as_given else "rule")
    detail = "the agent, after reading the web or another server's tool"
    held = review.held(ws, scope, clean, proposals.OUTSIDE, detail)
    held.contradicts = replaced
    if not (clean.key or replaced):
        for conflict in Comparison(ws, scope, clean.text).conflicts(held.kind)[:1]:
            held.contradicts, held.contradicted = conflict.ref, queue.id_of(conflict.said)
    ws.require_writable()
    review.enqueue_held(ws, fact_commands.command(ws, held, clean.key) if clean.key else held)
    lead = "this session has read text from outside, so the user has to accept it"
    hint = Remedy("/approve", held.id, lead=lead)
    return Saved("held", scope.name, held.id, read=None, redacted=False, revision="", hint=hint)


def _restated_proposal(ws: Workspace, text: str) -> Proposal | None:
    """What the user has just said, if the agent is saving that without giving its id."""
    ours = Statement(text[:1000])
    for proposal in (p for scope in ws.scopes() for p in reversed(queue.proposals(scope))):
        is_just_said = proposal.source == proposals.PROMPT and proposal.state != queue.HELD
        if is_just_said and share_a_subject(text, proposal.text):
            theirs = Statement(proposal.text)
            if not negates(ours, theirs) and set(theirs.numbers) <= set(ours.numbers):
                return proposal
    return None


def _with_proposals_metadata(note: Note, proposal: Proposal) -> Note:
    if proposal.source != proposals.PROMPT:  # an earlier version's, about a failed command
        return note._replace(kind="fix", tags=[*note.tags, *proposal.tags], pinned=False, key="")
    kind = note.kind or (proposal.kind if proposal.kind != "note" else "")
    own_kind = kind_of(note.text)
    if not note.kind and kind not in RULE_KINDS and own_kind in RULE_KINDS:
        kind = own_kind
    importance = note.importance or max(4, proposal.importance)  # the user had to say it
    return note._replace(kind="" if note.key and not note.kind else kind, importance=importance)


def _negated_topic(ws: Workspace, proposal: Proposal) -> str:
    """The topic that filing the user's own words would have replaced."""
    if proposal.source != proposals.PROMPT or proposal.state != queue.DUE:
        return ""
    conflicts = Comparison(ws, proposal.scope, proposal.text).conflicts(proposal.kind)
    return next((conflict.ref for conflict in conflicts if conflict.clear), "")


def _close_proposals(ws: Workspace, text: str, reworded: Proposal | None) -> None:
    if reworded and reworded.filed:
        with changing(ws, "save") as change:
            withdraw(change, reworded)
    if reworded:
        tombstones.dequeue(reworded)
    review.drop_covered(ws, text, by_user=not ws.caller.is_agent)
