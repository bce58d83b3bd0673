"""Gathering the guards: from topics, from fixes, and from the instruction files."""

from __future__ import annotations

import os
import re
import time

from muse_memory.errors import UserError
from muse_memory.extract import shell
from muse_memory.extract.failures import BAD_OPTION, TAG_PREFIX
from muse_memory.guards.commands import commands_in, runs
from muse_memory.guards.guard import FAILS, RUN, Guard
from muse_memory.guards.wording import guards_in
from muse_memory.hosts.instructions import lines_loaded
from muse_memory.redaction import redact
from muse_memory.search import lines
from muse_memory.search.excerpt import clipped
from muse_memory.store.recurrence import Recurrence
from muse_memory.store.topic import blocks, is_heading, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from muse_memory.search.entry import Card
    from muse_memory.store.scope import Scope
    from muse_memory.store.topic import Topic
    from muse_memory.workspace.scopes import Workspace

MOST_STATEMENTS = 200  # of a topic
_INSTRUCTIONS = "From the instruction files."
# Most lines have none of these, and need not be parsed.
_CUE = r"(?i)never|\bno\b|not\b|n.t\b|avoid|stop|\buses?\b|before|instead|rather|only|alone|off|ban|forb|prohib|disall|frozen|immut|skip"


def may_guard(card: Card) -> bool:
    return not card.archived and (card.is_rule or card.has_guard or bool(_error_of(card)))


def _error_of(card: Card) -> str:
    return next((tag for tag in card.tags if tag.startswith(TAG_PREFIX)), "")


def of_topic(ws: Workspace, scope: Scope, card: Card) -> list[Guard]:
    try:
        topic = scope.read(card.path)
    except (OSError, UserError):
        return []
    if not topic or topic.field("superseded_by") or card.is_expired(time.time()) or card.problem:
        return []
    topic = topic.with_text(redact(topic.text))
    found = [(line, card.summary, "") for line in topic.items("guard")[:MOST_STATEMENTS]]
    heading = lines.NOTES
    if card.is_rule:
        heading = lines.TEAM_RULES if scope.shared else lines.RULES
        found += [(line, said, "") for line, said in _in_statements(topic)]
    elif error := _error_of(card):
        heading = lines.MISTAKES
        count = Recurrence(ws.project.id).errors.get(error)
        failing = _failing(topic, count.label if count else "")
        found += [(f"{FAILS}: {failing}", card.summary, error)] if failing else []
    guards = []
    for line, said, error in found:
        hit = lines.hit_line(scope, card, clipped(said, 400), pointer=False)
        reason = lines.fenced({heading: [hit[:650]]})
        guards.append(Guard(line, scope.ref(card.path), reason, error=error))
    return [guard for guard in guards if guard.is_sound]


def _in_statements(topic: Topic) -> Iterator[tuple[str, str]]:
    heading = ""
    for block in blocks(topic.body)[:MOST_STATEMENTS]:
        said = plain(block)
        if is_heading(block):
            heading = said.lstrip("# ")
            continue
        yield from ((line, said) for line in guards_in(said, heading))
        heading = said if said.endswith(":") else heading


def _failing(topic: Topic, label: str) -> str:
    """What is sure to fail again. Most commands that failed did so for a reason that has passed."""
    command, label = topic.field("command"), label.lower()
    words = shell.job(command) or command.split()
    if not words or command.split()[0] != words[0]:
        return ""
    spans = re.findall(r"`([^`]+)`", topic.body)
    options = [word for word in words if word.startswith("-")]
    if re.search("command not found|^not found|is not recognized", label):
        failing = words[0]
    elif re.match(BAD_OPTION, label):
        named = [o for o in options if any(o in span.split() for span in spans)]
        if len(named) != 1 and len(options) != 1:
            return ""
        subcommand = [word for word in words[1:3] if word.isalpha() and words[1][0] != "-"]
        failing = " ".join([words[0], *subcommand, *(named if len(named) == 1 else options)])
    else:  # the lesson itself has to reject the command
        rejected = (Guard(line) for said in topic.statements() for line in guards_in(said))
        step = commands_in(words)[:1]
        is_rejected = any(g.kind == RUN and runs(step, g.subject) for g in rejected)
        if not (is_rejected or f"not `{command}`" in topic.body):
            return ""
        failing = " ".join(words)
    # The fix may be the same command with more to it.
    longer = (span for span in spans if span.startswith(f"{failing} ") and span != command)
    fixes = [span for span in longer if " " in failing and f"se `{span}`" in topic.body]
    return " except ".join([failing, *fixes])


def of_instructions(ws: Workspace) -> tuple[list[Guard], set[str]]:
    """The guards, and the files that were read for them."""
    guards, paths = [], set()
    for line in lines_loaded(ws.caller.host, ws.root, ws.project.start):
        paths.add(line.path)
        if not re.search(_CUE, f"{line.heading} {line.text}") or not guards_in(
            line.text, line.heading
        ):
            continue
        text = redact(line.text)
        name = line.path.removeprefix(os.path.join(ws.root, "")).replace("\\", "/")
        source = f"{name}:{line.number}"
        said = f"- {source[-150:]} ({clipped(redact(line.heading), 80)}): {clipped(text, 400)}"
        shown = lines.inert("".join(filter(str.isprintable, said.replace(" (): ", ": ", 1))))
        reason = lines.fenced({_INSTRUCTIONS: [shown]})
        guards += [Guard(each, source, reason) for each in guards_in(text, line.heading)]
    return guards, paths
