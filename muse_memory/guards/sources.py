"""Gathering the guards: from topics, from fixes, and from the instruction files."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable, Iterator

from muse_memory.config import PERSONAL, SHARED
from muse_memory.errors import UserError
from muse_memory.guards.commands import commands_in, runs
from muse_memory.guards.guard import EVERYWHERE, FAILS, FIRST, PROJECT, RUN, Guard
from muse_memory.guards.rule_parser import guards_in
from muse_memory.hosts.instructions import Instruction, lines_loaded, lines_of_folder
from muse_memory.redaction import redact
from muse_memory.search import render
from muse_memory.search.entry import GUARD, Card
from muse_memory.search.render import clipped, cut_around
from muse_memory.search.terms import terms
from muse_memory.shell import jobs
from muse_memory.store.known_errors import KnownError
from muse_memory.store.scope import Scope
from muse_memory.store.topic import REFLECTION, Topic, blocks, is_heading, plain
from muse_memory.text import printable
from muse_memory.workspace.scopes import Workspace

MOST_STATEMENTS = 200  # of a topic
LONGEST_QUOTED = 2000
_PACKAGES = ("", "packages", "apps", "services")
_MANIFESTS = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "Gemfile", "Makefile")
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


def of_topic(ws: Workspace, scope: Scope, card: Card, errors: dict[str, KnownError]) -> list[Guard]:
    """Some may not parse. Those of a guard topic are not here: they go by the rule that it quotes."""
    met = _errors_of(card, errors) if card.kind == "fix" else []
    has_any = (met or card.is_rule or card.has_guard) and card.kind != GUARD
    if not (topic := in_force(scope, card) if has_any else None):
        return []
    found = [(line, card.summary, "") for line in topic.items("guard")[:MOST_STATEMENTS]]
    if card.is_rule:  # a rule for certain files can only name files
        read = _in_statements(topic)
        found += [(line, said, "") for line, said in read if not card.globs or _names_files(line)]
    for error in met:
        failing = errors[error].form or (_rejected(topic) if error in card.tags else "")
        if failing and f"{RUN}: {failing}" not in topic.items("guard"):
            found.append((f"{FAILS}: {failing}", card.summary, error))
    found = [each for each in found if not ws.is_overruled(scope.ref(card.path), each[1])]
    guards = [for_topic(scope, card, line, said) for line, said, _ in found]
    for guard, (_, _, error) in zip(guards, found):
        # A fix's guard on the command that failed ends when that command works.
        is_tied = met and guard.kind == RUN and topic.source == REFLECTION
        guard.error = error or (met[0] if is_tied else "")
    return guards


def in_force(scope: Scope, card: Card) -> Topic | None:
    try:
        topic = None if card.archived or card.problem else scope.read(card.path)
    except (OSError, UserError):
        return None
    if not topic or topic.field("superseded_by") or card.is_expired(time.time()):
        return None
    return topic.with_text(redact(topic.text))


def _names_files(line: str) -> bool:
    return Guard(line).kind not in (RUN, FIRST)


def for_topic(scope: Scope, card: Card, line: str, said: str) -> Guard:
    rules = "the team's conventions" if scope.shared else "the user's rules"
    whose = rules if card.is_rule else "a note that may be out of date"
    ref, folder = scope.ref(card.path), PROJECT if scope.name in (PERSONAL, SHARED) else EVERYWHERE
    return Guard(line, ref, _reason(f"{whose}, {ref[-150:]}", said), folder=folder)


def _reason(whose: str, said: str) -> str:
    return render.escaped(printable(f'{whose}: "{clipped(said, 400)}"'))


def _in_statements(topic: Topic) -> Iterator[tuple[str, str]]:
    heading = ""
    found = blocks(topic.body)[:MOST_STATEMENTS]
    for block, following in zip(found, [*found[1:], ""]):
        said = plain(block)
        if is_heading(block):
            heading = said.lstrip("# ")
            continue
        yield from ((line, said) for line in guards_in(said, heading, following=plain(following)))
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


def instructions(ws: Workspace, host: str, inner: Iterable[str]) -> list[Instruction]:
    """With those of the `inner` folders. A file that is loaded anyway holds everywhere."""
    lines = lines_loaded(host, ws.root, ws.project.start)
    loaded = {line.path for line in lines}
    more = (line for folder in sorted(inner) for line in lines_of_folder(host, ws.root, folder))
    lines += [line for line in more if line.path not in loaded]
    return [line for line in lines if not ws.is_overruled(f"./{name_of(ws, line)}", line.text)]


def name_of(ws: Workspace, line: Instruction) -> str:
    """Its file's path from the root, or in full if it lies outside."""
    return line.path.removeprefix(os.path.join(ws.root, "")).replace("\\", "/")


def wording_of(line: Instruction) -> str:
    """What a model is shown and a guard topic quotes. Under another heading it may mean otherwise."""
    heading = f"({clipped(line.heading, 80)}) " if line.heading else ""
    return redact(f"{heading}{clipped(line.text, LONGEST_QUOTED)} {line.code}".rstrip())


def reads_like_a_rule(text: str) -> bool:
    return bool(re.search(_CUE, text))


def read_from(ws: Workspace, line: Instruction, following: str) -> list[str]:
    """The guards that its words give. A heading that is a folder's name limits what is under it."""
    if not reads_like_a_rule(f"{line.heading} {line.text}"):
        return []
    names = (said.strip("`:/ ").lower() for said in line.above[1:] or line.above)
    places = (os.path.join(ws.root, at, name) for name in names if name for at in _PACKAGES)
    found = guards_in(redact(line.text), *line.above, following=following)
    return list(filter(_names_files, found)) if found and any(map(_is_package, places)) else found


def _is_package(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in _MANIFESTS)


def for_instruction(ws: Workspace, line: Instruction, guard: str) -> Guard:
    name = name_of(ws, line)
    source, folder = f"{name}:{line.number}", EVERYWHERE if os.path.isabs(name) else PROJECT
    heading = f" ({clipped(redact(line.heading), 80)})" if line.heading else ""
    whole = redact(f"{line.text} {line.code}".rstrip())
    said = cut_around(whole, set(terms(guard.partition(":")[2])), 400)
    reason = _reason(f"{source[-150:]}{heading}", said)
    return Guard(guard, source, reason, folder=line.folder or folder)
