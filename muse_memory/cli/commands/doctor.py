"""Finding what is wrong: `doctor` for the installation, `check` for the topics."""

from __future__ import annotations

import time

from muse_memory.admin import doctor
from muse_memory.admin.check import check
from muse_memory.admin.host_health import HookRun
from muse_memory.cli.command import Args, Reply, command
from muse_memory.cli.terminal import as_started, styled, table
from muse_memory.dry_run import DryRun
from muse_memory.text import counted
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace


@command("doctor", "Set up", examples=("doctor", "doctor --json"))
def run_doctor(ws: Workspace, args: Args) -> Reply:
    """Check the installation, and say how to fix each problem

    Exits 1 if there is one.
    """
    result = doctor.report(ws)
    rows = []
    for finding in result.checks:
        mark = styled("ok", "green") if finding.ok else styled("PROBLEM", "red")
        rows.append([mark, finding.check, as_started(finding.detail)])
        if not finding.ok:
            rows.append(["", "", styled(as_started(f"Fix: {finding.remedy}"), "yellow")])
    problems = sum(not finding.ok for finding in result.checks)
    verdict = f"{counted(problems, 'problem')} found." if problems else "No problems found."
    parts = [table([], rows), _runs(result.hooks), styled(verdict, "bold")]
    return Reply(result, "\n\n".join(filter(None, parts)), status=1 if problems else 0)


def _runs(runs: list[HookRun]) -> str:
    rows = [[run.host, run.event, _ago(run.time), _ending(run)] for run in runs]
    return table(["Host", "Hook", "Last ran", "Ended"], rows) if rows else ""


def _ending(run: HookRun) -> str:
    cut_short = (run.event, run.outcome) == ("SessionEnd", "killed")
    return "cut short by the host (normal)" if cut_short else str(run.outcome)


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


@command(
    "check",
    "Maintain",
    examples=("check", "--scopes project-shared check --json"),
    needs_workspace=False,
)
def run_check(args: Args) -> Reply:
    """Find stale topics, broken links, and what must not be committed

    Exits 1 on a stale topic or a broken link in any scope, and on a secret,
    merge markers or a broken topic in the shared scope. Writes nothing.
    """
    with DryRun(), Workspace(getattr(args, "cwd", "."), Caller(BY_USER), args.scopes) as ws:
        for name in args.scopes or ():
            ws.scopes(name)  # refuses a misspelt one
        result = check(ws)
    lines = [f"{p.file}:{p.line}: {p.check}: {p.detail}; {p.remedy}" for p in result.problems]
    sound = f"No problems in {counted(result.files, 'shared file')}"
    lines.append(f"{counted(len(lines), 'problem') if lines else sound}.")
    return Reply(result, "\n".join(lines), status=0 if result.ok else 1)
