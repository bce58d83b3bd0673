"""Passing topics to the team: as shared topics, or as lines of an instruction file."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from muse_memory.config import FOLDER, GLOBAL, SHARED
from muse_memory.errors import UsageError, UserError
from muse_memory.search.entry import RULE_KINDS
from muse_memory.store import files, lent
from muse_memory.store.change import Change, ScopedPath, refuse_secrets
from muse_memory.store.scope import ARCHIVE, LARGEST_TOPIC, split_shelf
from muse_memory.store.topic import Topic, blocks, is_heading
from muse_memory.text import NotUtf8Error, is_utf8
from muse_memory.topics import facts, links, manage
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import BY_USER, KNOWN, Workspace
from muse_memory.workspace.write import changing

_WIDER = (GLOBAL, FOLDER)  # other projects rely on these, so they are copied
_HEADING = "## Team rules"


def share(
    ws: Workspace, names: Sequence[str], scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """Move topics into the repository, all or none. The outcome is the first's, and lists the rest."""
    shared = ws.scope(SHARED)
    with changing(ws, "share") as change:
        chosen = _chosen(ws, change, names, scope_name, if_revision)
        keys = [topic.field("key").casefold() for topic in chosen.values() if topic.field("key")]
        if len(set(keys)) < len(keys):
            raise UserError("two of these facts have the same key; share one of them")
        moves = {name: (shared, name[1]) for name in chosen}
        for (scope, path), topic in chosen.items():
            if scope.shared:
                raise UserError(f"{scope.ref(path)} is already shared; commit it to pass it on")
            manage.require_free(change, shared, path)
            facts.require_free_key(ws, shared, topic)
            moves.update(change.make_way(shared, path))
            change.put(shared, path, topic)
            if scope.name not in _WIDER:
                change.remove(scope, path)
                change.follow((scope, path), (shared, path))
        relinked, broken = links.follow(ws, change, moves)
    (scope, path), them = next(iter(chosen)), "them" if len(chosen) > 1 else "it"
    return outcome("shared", shared, path)._replace(
        was=scope.ref(path),
        hint=f"commit {them} to pass {them} on",
        files=[shared.ref(path) for _, path in chosen],
        kept=_kept(chosen),
        relinked=relinked or None,
        broken_links=broken or None,
    )


def share_to(
    ws: Workspace,
    names: Sequence[str],
    file: str,
    scope_name: str | None = None,
    *,
    if_revision: str = "",
) -> Outcome:
    """Add rules to the end of an instruction file, and archive their topics."""
    if ws.caller.actor != BY_USER:
        raise UserError(
            "only the user can write to an instruction file, with: muse-memory share --to"
        )
    with changing(ws, "share") as change:
        root = Path(os.path.realpath(ws.root))
        place, before = _instruction_file(ws, root, file)
        chosen, bullets, broken = _chosen(ws, change, names, scope_name, if_revision), [], []
        for (scope, path), topic in chosen.items():
            if topic.kind not in RULE_KINDS:
                raise UserError(f"{scope.ref(path)} is not a rule; share it without --to")
            bullets += _bullets(topic)
            linked = links.of_topic(ws, scope, path, topic.body).links
            broken += [f"{file} to {ref}" for ref in linked]
            if scope.name not in _WIDER:
                manage.keep_from_returning(ws, change, topic)
                name = split_shelf(change.shelve(scope, path, ARCHIVE))[1]
                kept = ws.project.id, ws.root, scope.folder(ARCHIVE), name
                line = str(place.relative_to(root)), _bullets(topic)[0]
                change.afterwards.append(partial(lent.note, *kept, *line))
        refuse_secrets("\n".join(bullets))
        added = _addition((before or b"").decode("utf-8-sig"), bullets)
        change.add_to_file(str(place), str(place.relative_to(root)), before, added.encode())
    return outcome("shared", *next(iter(chosen)))._replace(
        hint=f"commit {file} to pass it on",
        files=[scope.ref(path) for scope, path in chosen],
        kept=_kept(chosen),
        broken_links=broken or None,
        excerpt="\n".join(bullets),
    )


def _chosen(
    ws: Workspace, change: Change, names: Sequence[str], scope_name: str | None, if_revision: str
) -> dict[ScopedPath, Topic]:
    if if_revision and len(names) > 1:
        raise UsageError("a revision is that of one topic; leave it out, or name one")
    found = (refs.find(ws, name, scope_name) for name in names)
    return {name: refs.to_change(change, *name, if_revision) for name in found}


def _kept(chosen: dict[ScopedPath, Topic]) -> list[str] | None:
    return [scope.ref(path) for scope, path in chosen if scope.name in _WIDER] or None


def _instruction_file(ws: Workspace, root: Path, file: str) -> tuple[Path, bytes | None]:
    if not (file.isprintable() and file.lower().endswith(".md")):
        raise UsageError("--to takes a Markdown file of this checkout, such as AGENTS.md")
    place = Path(os.path.realpath(root / file))
    if root not in place.parents:
        raise UserError(f"{file} leads out of the checkout; name a file inside it")
    is_ours = any(place.is_relative_to(os.path.realpath(s.directory)) for s in ws.scopes(KNOWN))
    is_other = os.path.exists(place) and not os.path.isfile(place)
    in_git = ".git" in map(str.lower, place.relative_to(root).parts)
    if is_other or in_git or is_ours or not place.name.lower().endswith(".md"):
        raise UserError(f"{file} is not an instruction file; name one such as AGENTS.md")
    data = files.read_bytes(str(place), LARGEST_TOPIC + 1)
    if data and len(data) > LARGEST_TOPIC:
        raise UserError(f"{file} is over 1 MiB; name a smaller file")
    if data and (b"\0" in data or not is_utf8(data)):
        raise NotUtf8Error(file)
    return place, data


def _bullets(topic: Topic) -> list[str]:
    lines = []
    for block in (block for block in blocks(topic.body) if not is_heading(block)):
        first, *rest = block.splitlines()
        if re.match(r"[-*+] |\d+[.)] |```|~~~", first):
            lines += [first, *rest]
        else:
            lines += [f"- {first}", *(f"  {line}" for line in rest)]
    if not lines:
        raise UserError(f"{topic.path} has no text to share")
    if globs := topic.items("paths"):
        lines.append(f"  (For {', '.join(f'`{glob}`' for glob in globs)}.)")
    return lines


def _addition(text: str, bullets: list[str]) -> str:
    """Under a heading of their own: the file's last one may be "Never do these"."""
    newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    lines = [""] if text and not text.endswith("\n") else []
    headings = [line.rstrip() for line in text.splitlines() if line.startswith("#")]
    if headings[-1:] != [_HEADING]:
        lines += [""] if text and text.splitlines()[-1].strip() else []
        lines += [_HEADING, ""]
    return newline.join([*lines, *bullets, ""])
