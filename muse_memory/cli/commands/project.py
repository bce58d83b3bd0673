"""`project` and `copy`: memory across checkouts."""

from __future__ import annotations

from muse_memory.admin import projects
from muse_memory.cli.command import DRY_RUN, IF_REVISION, REF, SCOPE, Args, Reply, command, flag
from muse_memory.cli.terminal import table
from muse_memory.errors import UsageError
from muse_memory.text import counted
from muse_memory.workspace.scopes import Workspace


@command(
    "project",
    "Move",
    flag(
        "action",
        metavar="ACTION",
        nargs="?",
        default="list",
        choices=("list", "link", "unlink", "rebind"),
        help="list (the default), link, unlink or rebind",
    ),
    flag("project", metavar="PROJECT", nargs="?", help="for link and rebind: a path or an id"),
    DRY_RUN,
    examples=("project list", "project link ../first-clone", "project rebind ~/old/path"),
)
def run_project(ws: Workspace, args: Args) -> Reply:
    """List projects, or share or recover one's personal memory

    link: use PROJECT's memory here, moving this project's topics into it.
    unlink: stop sharing; both keep the topics.
    rebind: take over the memory of a PROJECT that is missing or was set aside.
    """
    if bool(args.project) != (args.action in ("link", "rebind")):
        need = "takes no PROJECT" if args.project else "needs a path or an id"
        raise UsageError(f"project {args.action} {need}; see: muse-memory project --help")
    if args.action == "list":
        return _list(ws)
    if args.action == "unlink":
        result = projects.unlink(ws)
        return Reply(result, f"Unlinked, with a copy of {counted(len(result.files), 'topic')}.")
    if args.action == "link":
        result = projects.link(ws, args.project)
        moved = counted(len(result.files), "topic")
        return Reply(result, f"Now using the memory of {result.project}; moved {moved} there.")
    result = projects.rebind(ws, args.project)
    return Reply(result, f"Took over {counted(len(result.files), 'topic')} from {result.project}.")


@command(
    "copy",
    "Move",
    REF,
    flag("--to", required=True, metavar="PROJECT", help="its path, id or folder's name"),
    SCOPE,
    DRY_RUN,
    IF_REVISION,
    examples=("copy deploy --to ../shop",),
)
def run_copy(ws: Workspace, args: Args) -> Reply:
    """Copy a topic to another project, never overwriting"""
    result = projects.copy(ws, args.ref, args.to, args.scope, if_revision=args.if_revision)
    lines = [f"Copied {result.file} to {result.project}; {result.hint}"]
    lines += [f"The link from {link} leads nowhere there" for link in result.broken_links or ()]
    return Reply(result, "\n".join(lines))


def _list(ws: Workspace) -> Reply:
    found = projects.listed(ws)
    rows = []
    for row in found:
        status = f"linked to {row.linked_to}" if row.linked_to else row.status
        rows.append(["*" if row.current else "", row.id, row.topics, status, row.root])
    return Reply({"projects": found}, table(["", "Id", "Topics", "Status", "Path"], rows))
