"""Decisions and work notes."""

from __future__ import annotations

from muse_memory.cli.command import DRY_RUN, IF_REVISION, SCOPE, Args, Flag, Reply, command, flag
from muse_memory.cli.replies import heading, saved
from muse_memory.topics import browse, decisions, save, work_notes
from muse_memory.workspace.scopes import Workspace


def _item(name: str, about: str) -> Flag:
    return flag(name, action="append", metavar="TEXT", help=about)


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
    note = save.Note(args.action)
    return saved(
        decisions.decide(ws, note, texts, args.scope, agent=args.agent, supersedes=args.supersedes)
    )


@command(
    "handoff",
    "Everyday",
    _item("--status", "where the work stands; replaces the last"),
    _item("--next", "a next step; together they replace the last ones"),
    _item("--todo", "add to the checklist"),
    _item("--done", "tick the item that has these words, or add it ticked"),
    _item("--decision", "add a decision made on the way"),
    _item("--assumption", "add something taken on trust"),
    _item("--question", "add an open question"),
    _item("--drop", "remove the item that has these words"),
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
        return saved(work_notes.update(ws, parts, args.phase))
    notes = [browse.show(ws, ref) for ref in work_notes.current(ws, args.phase)]
    shown = [f"{heading(note)}\n\n{note['text'].strip()}" for note in notes]
    nothing = 'No work note here. Start one with: muse-memory handoff --status "..."'
    return Reply({"notes": notes}, "\n\n".join(shown) or nothing)
