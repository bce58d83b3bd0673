"""`reflect`: learning from the session log through a program that the user already has."""

from __future__ import annotations

import sys

from muse_memory.cli.command import Args, Reply, command, flag, switch
from muse_memory.cli.terminal import agrees, say, show_bar, styled
from muse_memory.errors import UserError
from muse_memory.learn.backfill import backfill
from muse_memory.learn.reflection import run
from muse_memory.learn.reflection.program import Program, note_spent
from muse_memory.search.render import clipped
from muse_memory.text import counted
from muse_memory.workspace.scopes import BY_AGENT, Workspace


@command(
    "reflect",
    "Review",
    flag(
        "--with",
        dest="program",
        default="",
        metavar="COMMAND",
        help="a host, or a program that reads a brief and prints JSON",
    ),
    switch("--yes", "do not ask first"),
    switch("--background", "what the hooks start: only new turns, through reflect_command"),
    examples=("reflect", "reflect --with codex", "reflect --with 'ollama run qwen3'"),
)
def run_reflect(ws: Workspace, args: Args) -> Reply:
    """Learn notes and guards from this project's sessions and instruction files

    It says first how much it will send, and to which program. It can be interrupted and run again.
    """
    if args.background:
        return _in_background(ws)
    if ws.caller.is_agent:
        raise UserError(
            "only the user can run reflect", "in a session, they can type /memorize all"
        )
    return reflect(ws, args.program, is_agreed=args.yes)


def _in_background(ws: Workspace) -> Reply:
    if not ws.config["reflect_command"]:
        raise UserError("reflect_command is not set")
    try:
        program = Program(ws.config["reflect_command"])
    except UserError as error:
        note_spent(error.problem)
        raise
    ws.caller.actor, ws.caller.is_agent = BY_AGENT, True  # so that the next hook shows each save
    return _reply(run.reflect(ws, program, lambda done: None, in_background=True))


def reflect(ws: Workspace, given: str = "", *, is_agreed: bool = False) -> Reply:
    read = backfill(ws, lambda done, total: show_bar("Reading sessions", done, total)).found
    program = Program(given or ws.config["reflect_command"], max(read, key=read.__getitem__))
    plan = run.plan(ws, program)
    if not plan.requests:
        return Reply(run.Reflected(0, "", [], 0, ""), "Nothing is waiting to be reflected on.")
    what = {"turn": plan.turns, "rule": plan.rules, "saved note": plan.notes}
    say(
        f"This sends {', '.join(counted(n, noun) for noun, n in what.items() if n)} to {plan.program}, "
        f"with secrets masked: about {round(plan.characters, -3):,} characters in "
        f"{counted(plan.requests, 'request')}.",
        error=True,
    )
    if not (is_agreed or agrees("Go on?")):
        hint = "" if sys.stdin.isatty() else " To agree beforehand, add --yes."
        return Reply(plan, f"Nothing was sent.{hint}", status=1)
    result = run.reflect(
        ws, program, lambda done: show_bar("Reflecting", done, max(plan.requests, done + 1))
    )
    show_bar("", 0, 0)
    return _reply(result)


def _reply(result: run.Reflected) -> Reply:
    notes = [each for each in result.learned if not each.is_only_guards]
    guards = list(dict.fromkeys(guard for each in result.learned for guard in each.guards))
    lines = [
        f"- {clipped(each.text, 260)} {styled(each.file.partition('/')[2], 'dim')}"
        for each in notes
    ]
    lines += [f"- Guard: {guard}" for guard in guards]
    lines.append(
        f"{counted(len(notes), 'note')} made or changed, and {counted(len(guards), 'guard')}."
        if notes or guards
        else "No new notes or guards came of it."
    )
    lines += [f"To take them all back: muse-memory undo {result.change}"] if result.change else []
    lines += [f"{result.waiting} waiting for you: muse-memory review"] if result.waiting else []
    if problem := result.problem.rstrip("."):
        lines.append(styled(f"It did not finish: {problem}. Run it again to go on.", "yellow"))
    return Reply(result, "\n".join(lines), status=int(bool(result.problem)))
