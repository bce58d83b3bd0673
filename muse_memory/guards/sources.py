"""Gathering the guards: from topics, from fixes, and from the instruction files."""

from __future__ import annotations

import os
import re
import time

from muse_memory.errors import UserError
from muse_memory.guards.commands import commands_in, runs
from muse_memory.guards.guard import FAILS, RUN, Guard
from muse_memory.guards.rule_parser import guards_in, row_as_rule
from muse_memory.hosts.instructions import Instruction, lines_loaded
from muse_memory.redaction import redact
from muse_memory.search import render
from muse_memory.search.render import clipped
from muse_memory.shell import jobs
from muse_memory.store.topic import blocks, is_heading, plain
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from muse_memory.search.entry import Card
    from muse_memory.store.known_errors import KnownError
    from muse_memory.store.scope import Scope
    from muse_memory.store.topic import Topic
    from muse_memory.workspace.scopes import Workspace

MOST_STATEMENTS = 200  # of a topic
_INSTRUCTIONS = "From the instruction files."
# Most lines have none of these, and need not be parsed.
_CUE = (
    r"(?i)never|\bno\b|not\b|n.ts?\b|avoid|stop|\buses?\b|before|instead|rather|only|alone|off|ban|forb"
    r"|prohib|disall|frozen|immut|skip|always|prefer|away|out of|refrain|prior"
)


def _errors_of(card: Card, errors: dict[str, KnownError]) -> list[str]:
    """Those that a fix is tagged with or whose command it quotes, the commonest first."""
    quoted = (
        e for e, count in errors.items() if " " in count.form and f"`{count.form}`" in card.summary
    )
    tagged = (tag for tag in card.tags if tag in errors)
    return sorted({*quoted, *tagged}, key=lambda error: (-errors[error].sessions, error))


def of_topic(scope: Scope, card: Card, errors: dict[str, KnownError]) -> list[Guard]:
    met = _errors_of(card, errors) if card.kind == "fix" else []
    if card.archived or not (met or card.is_rule or card.has_guard):
        return []
    try:
        topic = scope.read(card.path)
    except (OSError, UserError):
        return []
    if not topic or topic.field("superseded_by") or card.is_expired(time.time()) or card.problem:
        return []
    topic = topic.with_text(redact(topic.text))
    found = [(line, card.summary, "") for line in topic.items("guard")[:MOST_STATEMENTS]]
    heading = render.NOTES
    if card.is_rule:
        heading = render.TEAM_RULES if scope.shared else render.RULES
        found += [(line, said, "") for line, said in _in_statements(topic)]
    for error in met:
        heading = render.MISTAKES
        failing = errors[error].form or (_rejected(topic) if error in card.tags else "")
        found += [(f"{FAILS}: {failing}", card.summary, error)] if failing else []
    guards = []
    for line, said, error in found:
        hit = render.hit_line(scope, card, clipped(said, 400), pointer=False)
        reason = render.fenced({heading: [hit[:650]]})
        guards.append(Guard(line, scope.ref(card.path), reason, error=error))
    return [guard for guard in guards if guard.is_valid]


def _in_statements(topic: Topic) -> Iterator[tuple[str, str]]:
    heading = ""
    for block in blocks(topic.body)[:MOST_STATEMENTS]:
        said = plain(block)
        if is_heading(block):
            heading = said.lstrip("# ")
            continue
        yield from ((line, said) for line in guards_in(said, heading))
        heading = said if said.endswith(":") else heading


def _rejected(topic: Topic) -> str:
    """The failing command, if the lesson says not to run it. Most failed for a reason that has passed."""
    command = topic.field("command")
    if not command or jobs.job(command) != command.split() or re.search(r"\bcd ", topic.body):
        return ""
    rejected = (Guard(line) for said in topic.statements() for line in guards_in(said))
    step = commands_in(command.split())[:1]
    is_rejected = any(guard.kind == RUN and runs(step, guard.subject) for guard in rejected)
    if not (is_rejected or f"not `{command}`" in topic.body):
        return ""
    # The fix may be the same command with more to it.
    fixes = re.findall(rf"(?i)(?:use|run) `({re.escape(command)} [^`]+)`", topic.body)
    return " except ".join([command, *fixes])


def as_rules(found: list[Instruction]) -> Iterator[tuple[Instruction, str]]:
    """Each line with its words. A table's row takes its meaning from the header."""
    header, last = "", 0
    for line in found:
        is_row = "|" in line.text
        if is_row and header and 0 < line.number - last <= 2:
            yield line, row_as_rule(header, line.text)
        else:
            header = line.text if is_row else ""
            yield line, line.text
        last = line.number


def of_instructions(ws: Workspace) -> tuple[list[Guard], set[str]]:
    """The guards, and the files that were read for them."""
    guards, paths = [], set()
    for line, rule in as_rules(lines_loaded(ws.caller.host, ws.root, ws.project.start)):
        paths.add(line.path)
        if not (re.search(_CUE, f"{line.heading} {rule}") and guards_in(rule, line.heading)):
            continue
        text = redact(rule)
        name = line.path.removeprefix(os.path.join(ws.root, "")).replace("\\", "/")
        source = f"{name}:{line.number}"
        said = f"- {source[-150:]} ({clipped(redact(line.heading), 80)}): {clipped(text, 400)}"
        shown = render.escaped(printable(said.replace(" (): ", ": ", 1)))
        reason = render.fenced({_INSTRUCTIONS: [shown]})
        guards += [Guard(each, source, reason) for each in guards_in(text, line.heading)]
    return guards, paths
