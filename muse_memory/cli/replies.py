"""Replies that several commands give."""

from __future__ import annotations

from typing import Any

from muse_memory.cli.command import Reply
from muse_memory.cli.terminal import counted, styled
from muse_memory.topics import save


def done(result: dict[str, Any]) -> Reply:
    ref = styled(f"{result['scope']}/{result['file']}", "cyan")
    hint = f"; {result['hint']}" if "hint" in result else ""
    return Reply(result, f"{result['action'].capitalize()} {ref}{hint}")


def saved(result: dict[str, Any]) -> Reply:
    lines = [f"{save.HEADLINES[result['action']]} {styled(result['file'], 'cyan')}"]
    lines += [f"Archived {result['superseded']}"] if "superseded" in result else []
    lines += ["A secret in it was redacted."] if result["redacted"] else []
    lines += [styled(f"Note: {result['hint']}", "yellow")] if "hint" in result else []
    return Reply(result, "\n".join(lines))


def report_text(report: dict[str, Any]) -> str:
    lines = [f"Filed {styled(file, 'cyan')}" for file in report["files"]] or ["Nothing to file."]
    lines += [f"Superseded {ref}" for ref in report["superseded"]]
    if report.get("proposals_held"):
        lines.append(
            f"{counted(report['proposals_held'], 'proposal')} still held; see: muse-memory pending"
        )
    return "\n".join(lines)


def heading(topic: dict[str, Any]) -> str:
    ref = f"{topic['scope']}/{topic['file']}"
    return f"{styled(topic['title'], 'bold')}  {styled(ref, 'cyan')}"
