"""Saving a topic, a decision or a work note."""

from __future__ import annotations

from muse_memory.cli.command import (
    DRY_RUN,
    GUARD,
    IF_REVISION,
    SCOPE,
    Args,
    Reply,
    between,
    command,
    flag,
    read_text,
    repeated,
    switch,
)
from muse_memory.cli.replies import filed, heading, saved, with_undo
from muse_memory.errors import UsageError
from muse_memory.guards.language import checked
from muse_memory.guards.manage import guards_notice, proof_of
from muse_memory.learn import agent_saves, file_proposals
from muse_memory.topics import browse, decisions, facts, save, work_notes
from muse_memory.workspace.scopes import Workspace


@command(
    "save",
    "Everyday",
    flag("text", nargs="?", default="", metavar="TEXT", help="what to remember, in quotes"),
    switch("--stdin", "add standard input to TEXT"),
    flag("--file", metavar="PATH", help="add this file's text to TEXT"),
    flag("--topic", default="", help="the topic to create, or to add to"),
    flag("--key", help="set or replace this fact, which every session and subagent is told"),
    flag("--description", default="", metavar="TEXT", help="when it should be recalled"),
    repeated("--path", "files that it is about", metavar="GLOB"),
    GUARD,
    SCOPE,
    flag(
        "--kind",
        default="",
        help="rule, preference, decision, fix, fact... (default: from the text)",
    ),
    repeated("--tag", "may be repeated"),
    flag("--importance", type=between(1, 5), metavar="1-5", help="default 3"),
    flag("--source", default="", help="where this came from, such as a ticket"),
    flag("--expires", default="", metavar="DATE", help="archive it on this day"),
    switch("--pin", "tell every session, and never sweep it"),
    flag("--supersedes", default="", metavar="REF", help="archive this topic in its favour"),
    switch("--auto", "pick the lasting statements out of the text, and save each"),
    DRY_RUN,
    IF_REVISION,
    examples=(
        'save "Always run ruff before pushing"',
        'save "Staging listens on 8443" --topic deploy --scope project-shared',
        'save "passkeys only" --key auth',
        "save --file notes/release.md --source 'release retro'",
    ),
)
def run_save(ws: Workspace, args: Args) -> Reply:
    """Remember something"""
    parts = [args.text, *(read_text(path) for path in (args.file, args.stdin and "-") if path)]
    text = "\n".join(filter(None, parts))
    note = save.Note(
        text, args.topic, args.kind, args.tag, args.importance, args.source, args.expires, args.pin
    )
    key = "" if args.key is None else facts.checked_key(args.key, "")
    note = note._replace(
        key=key, description=args.description, paths=args.path, guard=checked(args.guard)
    )
    if args.auto:
        if args.supersedes or args.if_revision or key or args.guard:
            remedy = "leave out --key, --guard, --supersedes and --if-revision"
            raise UsageError("--auto saves many topics", remedy)
        report = file_proposals.file_text(ws, note, args.scope)
        return with_undo(filed(report), list(report.learned.values()))
    result = agent_saves.save(
        ws, note, args.scope, supersedes=args.supersedes, if_revision=args.if_revision
    )
    reply = saved(result, proof_of(ws, note.guard) or guards_notice(ws, result.file))
    if result.action in ("duplicate", "held"):  # `undo` would reverse an earlier change
        return reply
    kept = save.cleaned(note, ws.scope(result.scope)).text
    return with_undo(reply, [f"{key}: {kept}" if key else kept])


@command(
    "decide",
    "Everyday",
    flag("action", metavar="ACTION", help="what was decided; or a REF, to add its outcome"),
    flag("--context", default="", metavar="TEXT", help="the question, and the other options"),
    flag("--rationale", default="", metavar="TEXT", help="why; a new decision needs it"),
    flag("--outcome", default="", metavar="TEXT", help="what came of it"),
    flag("--agent", default="", metavar="NAME", help="who decided (default: user)"),
    flag("--supersedes", default="", metavar="REF", help="archive the decision that this reverses"),
    SCOPE,
    DRY_RUN,
    IF_REVISION,
    examples=(
        'decide "Keep jobs in Postgres" --context "Redis or Postgres" --rationale "One backup"',
        'decide "Keep jobs in Postgres" --outcome "Holds at 200 jobs a second"',
    ),
)
def run_decide(ws: Workspace, args: Args) -> Reply:
    """Record a decision and its reason"""
    texts = {name: getattr(args, name) for name in ("context", "rationale", "outcome")}
    options = {name: getattr(args, name) for name in ("agent", "supersedes", "if_revision")}
    return saved(decisions.decide(ws, save.Note(args.action), texts, args.scope, **options))


@command(
    "handoff",
    "Everyday",
    repeated("--status", "where the work stands; replaces the last", metavar="TEXT"),
    repeated("--next", "a next step; together they replace the last ones", metavar="TEXT"),
    repeated("--todo", "add to the checklist", metavar="TEXT"),
    repeated("--done", "tick the item that has these words, or add it ticked", metavar="TEXT"),
    repeated("--decision", "add a decision made on the way", metavar="TEXT"),
    repeated("--assumption", "add something taken on trust", metavar="TEXT"),
    repeated("--question", "add an open question", metavar="TEXT"),
    repeated("--drop", "remove the item that has these words", metavar="TEXT"),
    flag("--phase", default="", metavar="NAME", help="use this phase's note, not the branch's"),
    DRY_RUN,
    IF_REVISION,
    examples=('handoff --status "Parser done" --next "Wire it into the CLI"', "handoff"),
)
def run_handoff(ws: Workspace, args: Args) -> Reply:
    """Leave a work note for this branch's next session

    Each TEXT flag may be repeated. With none, prints the note.
    """
    parts = {part: texts for part in work_notes.PARTS if (texts := getattr(args, part))}
    if parts:
        return saved(work_notes.update(ws, parts, args.phase, if_revision=args.if_revision))
    notes = [browse.show(ws, ref) for ref in work_notes.current(ws, args.phase)]
    shown = [f"{heading(note)}\n\n{note.text.strip()}" for note in notes]
    nothing = 'No work note here. Start one with: muse-memory handoff --status "..."'
    return Reply({"notes": notes}, "\n\n".join(shown) or nothing)
