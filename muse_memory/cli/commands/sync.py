"""One personal memory on several machines."""

from __future__ import annotations

from muse_memory.cli.command import DRY_RUN, Args, Reply, command, flag
from muse_memory.cli.terminal import styled, table
from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UsageError
from muse_memory.sync import setup
from muse_memory.sync.run import SyncReport, preview
from muse_memory.text import counted
from muse_memory.to_json import as_json
from muse_memory.workspace.scopes import Workspace

_ACTIONS = ("setup", "status", "add", "remove", "off")


@command(
    "sync",
    "Move",
    flag("action", metavar="ACTION", nargs="?", help="setup, status, add, remove or off"),
    flag("url", metavar="URL", nargs="?", help="for setup: a private git remote"),
    DRY_RUN,
    examples=("sync setup git@example.com:me/memory.git", "sync", "sync status"),
)
def run_sync(ws: Workspace, args: Args) -> Reply:
    """Keep personal memory the same on your machines, through git

    With no ACTION, pull and push now.
    setup: switch it on here, for global and this project.
    add, remove: let this project's personal memory travel, or stop that.
    off: stop syncing. Every topic stays, here and in the remote.
    """
    # Neither message repeats what was typed, which may be a URL with a password.
    if args.action not in (None, *_ACTIONS):
        raise UsageError(f"ACTION is one of {', '.join(_ACTIONS)}; see: muse-memory sync --help")
    if (args.url is not None) != (args.action == "setup"):
        need = "needs a" if args.url is None else "takes no"
        raise UsageError(f"sync {args.action} {need} URL; see: muse-memory sync --help")
    if is_dry_run():
        if args.action:
            raise UsageError(f"sync {args.action} takes no --dry-run; see: muse-memory sync --help")
        report, leaving = preview(ws)
        would("".join(f"Would send {ref}\n" for ref in leaving))
        would("".join(f"Would hold back {i.file}: {i.reason}\n" for i in report.held))
        return Reply({**as_json(report), "would_send": leaving}, "")
    if args.action == "status":
        state = setup.status(ws)
        return Reply(state, _status_text(state))
    if args.action == "off":
        setup.off(ws)
        return Reply({"action": "off"}, "Sync is off. Every topic stays, here and in the remote.")
    if args.action == "remove":
        setup.remove(ws)
        text = "This project is no longer synced here. The remote keeps what it has."
        return Reply({"action": "removed", "project": ws.project.root}, text)
    if args.action == "setup":
        url, joined = setup.setup(ws, args.url)
        report = setup.sync_now(ws)
        data = {**as_json(report), "action": "set-up", "remote": url, "project_synced": joined}
        covered = "global and this project" if joined else "global alone"
        opening = f"Syncing {covered} with {url}.\n"
        closing = "\nTo add a project, run this in its repository: muse-memory sync add"
        return Reply(data, opening + _report_text(report) + closing)
    if args.action == "add":
        setup.add(ws)
        report = setup.sync_now(ws)
        data = {**as_json(report), "action": "added", "project": ws.project.root}
        return Reply(data, f"This project is now synced.\n{_report_text(report)}")
    report = setup.sync_now(ws)
    return Reply(report, _report_text(report))


def _report_text(report: SyncReport) -> str:
    moved = f"Received {counted(report.received, 'topic')}, sent {report.sent}."
    notes = ["The remote was rewritten; what it lost was sent again."] if report.rewritten else []
    notes += [f"Conflict: kept both, in {ref}; run: muse-memory review" for ref in report.conflicts]
    notes += [f"Held back {item.file}: {item.reason}" for item in report.held]
    notes += [f"Did not take {item.file}: {item.reason}" for item in report.refused]
    first = moved if report.received or report.sent else "Nothing to send or receive."
    return "\n".join([first, *(styled(note, "yellow") for note in notes)])


def _status_text(state: setup.Status) -> str:
    problems = [styled(f"{p.detail}; {p.remedy}", "yellow") for p in state.problems]
    if not state.enabled:
        return "\n".join(problems) or "Sync is off. To start: muse-memory sync setup URL"
    rows = [
        ["Remote", str(state.remote)],
        ["Synced", ", ".join(["global", *state.projects])],
        ["Last sync", state.last_sync or "never"],
        ["To send", counted(state.unsent, "topic")],
    ]
    if state.rewritten:
        rows.append(["Rewritten", f"{state.rewritten}; what the remote lost was sent again"])
    if not state.project_synced:
        rows.append(["This project", "is not synced; to change that: muse-memory sync add"])
    return "\n".join([table([], rows), *problems])
