"""The main job, shown without a host."""

from __future__ import annotations

from typing import Any

from muse_memory.cli.command import Args, Reply, command
from muse_memory.cli.terminal import as_started, styled, table

_CLAIMS = {
    "learned": "the rule and the decision were kept, and the chatter was not",
    "rule_opens_session": "the rule opened the next session",
    "decision_recalled": "the decision came back with the prompt that needed it",
    "unrelated_is_silent": "the unrelated prompt got silence",
    "hooks_ran_cleanly": "every hook ran without an error",
}


@command("demo", "Set up", needs_workspace=False, examples=("demo",))
def demo(args: Args) -> Reply:
    """Teach one session and watch the next remember

    Runs the real hook scripts in a scratch home, so it needs no host and leaves
    your memory alone. Exits 1 if the loop fails.
    """
    from muse_memory.service.setup import demonstrating

    result = demonstrating.demo()
    first, second = result["sessions"]
    learned = [["", topic["kind"], topic["file"]] for topic in result["learned"]]
    lines = [
        styled("Session 1: you work as usual", "bold"),
        *(f"  you> {turn['prompt']}" for turn in first["turns"]),
        "",
        styled("Learned, as Markdown files", "bold"),
        table([], learned) or "  nothing",
        "",
        styled("Session 2: what the model is told before it answers", "bold"),
        "  (the session starts)",
        *_told(second["opening"]),
    ]
    for turn in second["turns"]:
        lines += [f"  you> {turn['prompt']}", *_told(turn["context"])]
    lines += ["", *_verdict(result)]
    return Reply(result, "\n".join(lines), piped_text=True, status=0 if result["ok"] else 1)


def _told(context: str) -> list[str]:
    lines = [styled(line, "cyan") for line in context.splitlines()]
    return [f"       {line}" for line in lines or [styled("(nothing)", "dim")]]


def _verdict(result: dict[str, Any]) -> list[str]:
    marks = {True: styled("ok", "green"), False: styled("FAILED", "red")}
    checks = [[marks[passed], _CLAIMS[name]] for name, passed in result["checks"].items()]
    closing = (
        "That ran in a scratch home, now deleted. To have it in your agent: muse-memory install"
        if result["ok"]
        else "The loop failed. Next: muse-memory doctor"
    )
    return [table([], checks), *dict.fromkeys(result["errors"]), "", as_started(closing)]
