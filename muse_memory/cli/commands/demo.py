"""`demo`: three scripted sessions, without a host."""

from __future__ import annotations

from dataclasses import asdict

from muse_memory.admin.demo import Demo, Moment, demo
from muse_memory.cli.command import Args, Reply, command
from muse_memory.cli.terminal import as_started, styled, table

_CLAIMS = {
    "correction_learned": "a remark in passing was logged, reflected on and shown to you",
    "failure_learned": "the failure brought that reflection, once it had recurred",
    "rule_opens_session": "the rule opened a later session",
    "fix_comes_back": "the fix was told before the mistake could be made again",
    "rule_stops_the_call": "the push that broke the rule was stopped, and the next was not",
    "unrelated_is_silent": "the unrelated prompt got silence",
    "hooks_ran_cleanly": "the hooks and the server ran without an error",
}


@command("demo", "Set up", needs_workspace=False, examples=("demo",))
def run_demo(args: Args) -> Reply:
    """Watch a remark and a failure being learned, and a rule stop a call

    A scripted agent plays three sessions through the real hook scripts and MCP
    server. That happens in a scratch home, so it needs no host and leaves your
    memory alone. Exits 1 if the loop fails.
    """
    result = demo()
    lines = ["The agent and its commands are scripted. The hooks and the MCP server are real."]
    for number, moments in enumerate(result.sessions, 1):
        lines += ["", styled(f"Session {number}", "bold")]
        lines += [line for moment in moments for line in _shown(moment)]
    lines += ["", *_verdict(result)]
    return Reply(asdict(result), "\n".join(lines), status=0 if result.ok else 1)


def _shown(moment: Moment) -> list[str]:
    lines, told = [], moment.context.splitlines()
    if moment.prompt:
        lines.append(f"     you> {moment.prompt}")
    if moment.command:
        outcome = moment.error or ("stopped" if moment.stop else "runs")
        lines.append(f"   agent> $ {moment.command}  ->  {outcome}")
    told += [moment.stop] if moment.stop else []
    told = ["[asks the agent to reflect]" if "memory_reflect" in line else line for line in told]
    if moment.note:
        lines.append("   agent> memory_reflect [reads the log of both sessions, and answers]")
        told = moment.shown.splitlines()
    for number, line in enumerate(told):
        lines.append(f"{'' if number else 'memory>':>9} {styled(line, 'cyan')}")
    if not told and (moment.prompt or moment.error):
        lines.append(f"  memory> {styled('(nothing)', 'dim')}")
    return lines


def _verdict(result: Demo) -> list[str]:
    marks = {True: styled("ok", "green"), False: styled("FAILED", "red")}
    checks = [[marks[passed], _CLAIMS[name]] for name, passed in result.checks.items()]
    closing = (
        "That ran in a scratch home, now deleted. To have it in your agent: muse-memory install"
        if result.ok
        else "The loop failed. Next: muse-memory doctor"
    )
    return [table([], checks), *dict.fromkeys(result.errors), as_started(closing)]
