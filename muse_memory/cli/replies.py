"""Replies that several commands give."""

from __future__ import annotations

from muse_memory.cli.command import Reply
from muse_memory.cli.terminal import as_started, joined, styled
from muse_memory.learn.notices import TEXT_CHARS
from muse_memory.learn.report import FilingReport
from muse_memory.search.render import clipped
from muse_memory.text import counted
from muse_memory.topics import save
from muse_memory.topics.browse import ShownTopic
from muse_memory.topics.results import Outcome, Saved

REDACTED = "A secret in it was redacted."


def done(result: Outcome, *notes: object) -> Reply:
    hint = f"; {result.hint}" if result.hint else ""
    text = joined(
        f"{result.action.capitalize()} {styled(result.ref, 'cyan')}{hint}",
        result.excerpt,
        *(f"Rewrote links in {ref}" for ref in result.relinked or ()),
        *(f"The link from {link} leads nowhere" for link in result.broken_links or ()),
        result.redacted and REDACTED,
    )
    return Reply(result, joined(text, *notes))


def saved(result: Saved, guarded: str = "") -> Reply:
    text = joined(
        f"{save.HEADLINES[result.action]} {styled(result.file, 'cyan')}",
        guarded,
        result.superseded and f"Archived {result.superseded}",
        result.redacted and REDACTED,
        result.hint and styled(f"Note: {result.hint}", "yellow"),
    )
    return Reply(result, text)


def with_undo(reply: Reply, texts: list[str]) -> Reply:
    """It ends with each saved text on one line, and the way to undo that."""
    lines = [f'"{clipped(" ".join(text.split()), TEXT_CHARS)}"' for text in texts]
    undo = texts and as_started("To undo: muse-memory undo")
    return reply._replace(text=joined(reply.text, *lines, undo))


def filed(report: FilingReport) -> Reply:
    verb = "Already in" if set(report.actions) == {"duplicate"} else "Filed"
    lines = [f"{verb} {styled(file, 'cyan')}" for file in report.files]
    lines += ["Switched the guard off."] if "switched-off" in report.actions else []
    lines = lines or ["Nothing to file."]
    lines += [f"Superseded {ref}" for ref in report.superseded]
    held = f"{counted(report.proposals_held, 'proposal')} still held; see: muse-memory pending"
    return Reply(report, joined(*lines, report.proposals_held and held))


def heading(topic: ShownTopic) -> str:
    ref = f"{topic.scope}/{topic.file}"
    return f"{styled(topic.title, 'bold')}  {styled(ref, 'cyan')}"
