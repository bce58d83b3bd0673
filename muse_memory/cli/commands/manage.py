"""`forget`, `pin`, `unpin`, `archive`, `restore`, `rename`, `move` and `share`."""

from __future__ import annotations

from muse_memory.cli.command import ON_A_TOPIC, REF, SCOPE, Args, Reply, command, flag, switch
from muse_memory.cli.replies import done
from muse_memory.cli.terminal import agrees, is_interactive, say, styled
from muse_memory.dry_run import DryRun
from muse_memory.history.purge import purge
from muse_memory.topics import facts, manage, share
from muse_memory.workspace.scopes import Workspace


@command(
    "forget",
    "Everyday",
    flag("ref", nargs="?", default="", **REF[1]),
    *ON_A_TOPIC[1:],
    flag("--key", help="the fact with this key, in place of REF"),
    switch("--purge", "erase it and its history for good"),
    examples=(
        "forget rule-ruff-pushing",
        "forget --key auth",
        "forget global/old-laptop.md --purge",
    ),
)
def run_forget(ws: Workspace, args: Args) -> Reply:
    """Move a topic to the trash"""
    ref = facts.ref_of(ws, args.ref, args.key, args.scope)
    if not args.purge:
        return done(manage.act(ws, "forget", ref, args.scope, if_revision=args.if_revision))
    result = purge(ws, ref, args.scope, if_revision=args.if_revision)
    removed = ", ".join(f"{place} ({number})" for place, number in result.removed.items())
    name = styled(f"{result.scope}/{result.file}", "cyan")
    lines = [f"Deleted {name}", f"Removed from: {removed}"]
    lines += [f"Removed its copy {ref}" for ref in result.copies]
    lines += [styled(f"Still quoted in {path}", "yellow") for path in result.remaining]
    lines += [f"Out of reach: {place}" for place in result.out_of_reach]
    return Reply(result, "\n".join(lines))


def _register(action: str, example: str, summary: str) -> None:
    def run(ws: Workspace, args: Args) -> Reply:
        return done(manage.act(ws, action, args.ref, args.scope, if_revision=args.if_revision))

    run.__doc__ = summary
    command(action, "Organise", *ON_A_TOPIC, examples=(f"{action} {example}",))(run)


_register("pin", "deploy", "Tell every session about a topic, and never sweep it")
_register("unpin", "deploy", "Take a pin off")
_register("archive", "old-broker", "Retire a topic; recall --include-archive still finds it")
_register("restore", "old-broker", "Bring a topic back from the trash or the archive")


@command(
    "rename",
    "Organise",
    *ON_A_TOPIC,
    flag("name", metavar="NAME"),
    examples=("rename deploy ops/deploy",),
)
def run_rename(ws: Workspace, args: Args) -> Reply:
    """Give a topic another name or folder; links to it follow"""
    return done(manage.rename(ws, args.ref, args.name, args.scope, if_revision=args.if_revision))


@command(
    "move",
    "Organise",
    *ON_A_TOPIC,
    flag("to", **SCOPE[1]),
    examples=("move rule-pnpm global",),
)
def run_move(ws: Workspace, args: Args) -> Reply:
    """Move a topic to another scope, with its history"""
    return done(manage.move(ws, args.ref, args.to, args.scope, if_revision=args.if_revision))


@command(
    "share",
    "Organise",
    flag("ref", nargs="+", **REF[1]),
    *ON_A_TOPIC[1:],
    flag("--to", metavar="FILE", help="move rules into this file instead; a terminal asks first"),
    examples=("share deploy staging", "share rule-pnpm --to AGENTS.md --dry-run"),
)
def run_share(ws: Workspace, args: Args) -> Reply:
    """Move personal topics into the repository, for the team"""
    if args.to is None:
        result = share.share(ws, args.ref, args.scope, if_revision=args.if_revision)
        lines = [f"Shared {styled(', '.join(result.files or ()), 'cyan')}; {result.hint}"]
    elif not _agrees_to_share(ws, args):
        return Reply({}, "Nothing was changed.", status=1)
    else:
        result = share.share_to(ws, args.ref, args.to, args.scope, if_revision=args.if_revision)
        lines = [f"Added to {args.to}; commit it to pass it on", result.excerpt or ""]
        lines += [f"Archived {ref}" for ref in result.files or () if ref not in (result.kept or ())]
    notes = [f"Copied {ref}, which stays for your other projects" for ref in result.kept or ()]
    notes += [f"Rewrote links in {ref}" for ref in result.relinked or ()]
    notes += [f"The team cannot follow the link from {link}" for link in result.broken_links or ()]
    return Reply(result, "\n".join(lines + notes), preview=lambda diff: "\n".join([diff, *notes]))


def _agrees_to_share(ws: Workspace, args: Args) -> bool:
    """At a terminal, show the change and ask. A script is not asked."""
    if args.dry_run or "json" in args or not is_interactive():
        return True
    with DryRun() as preview:
        share.share_to(ws, args.ref, args.to, args.scope, if_revision=args.if_revision)
    say(f"{preview.diff.rstrip()}\n")
    return agrees("Make this change?")
