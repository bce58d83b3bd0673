"""Exporting topics to a bundle, and importing one."""

from __future__ import annotations

import os
import sys
from collections import Counter
from typing import NamedTuple

from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.importers import bundle
from muse_memory.redaction import redact
from muse_memory.store import files, names
from muse_memory.store.diff import line_diff
from muse_memory.store.scope import ARCHIVE, LIVE, Scope, is_topic_name, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.text import NotUtf8Error
from muse_memory.topics import facts
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing


class Export(NamedTuple):
    scopes: list[str]
    files: int
    output: str | None
    left_out: list[str]
    bundle: str = ""


class Taken(NamedTuple):
    """What came in from a bundle or an old store."""

    imported: list[str]
    skipped: list[str]
    redacted: list[str]
    problems: list[str] | None = None


def export(ws: Workspace, scope_name: str | None = None, *, archive: bool = False) -> Export:
    scopes: dict[str, list[bundle.Item]] = {}
    taken: Counter[str] = Counter()
    left_out: list[str] = []
    for scope in ws.scopes_named(scope_name) if scope_name else ws.every_scope:
        items = scopes.setdefault(scope.name, [])
        for path in sorted(scope.listing(LIVE, ARCHIVE) if archive else scope.listing(LIVE)):
            try:
                if topic := scope.read(path):
                    modified = 0 if topic.field("created", "date") else int(topic.modified)
                    data = topic.with_text(redact(topic.text)).data
                    items.append(
                        bundle.Item(scope.name, _unique(scope, path, taken), data, modified)
                    )
            except NotUtf8Error as error:
                left_out.append(str(error))
    count = sum(map(len, scopes.values()))
    return Export(list(scopes), count, None, left_out, bundle.render(scopes))


def write_bundle(output: str, data: bytes) -> None:
    """An earlier bundle there may be someone's backup, so it is replaced whole or not at all."""
    is_file = os.path.isfile(output)
    if is_dry_run():
        would(line_diff(files.read_bytes(output) if is_file else None, data, output, output))
    elif is_file and not os.path.islink(output):
        files.write(os.path.abspath(output), data, durable=True)
    else:  # new, or a pipe, a device or a link, such as /dev/stdout
        with open(output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(data)


def import_bundle(
    ws: Workspace, data: bytes, scope_name: str | None = None, *, force: bool = False
) -> Taken:
    imported, skipped = [], []
    items = bundle.parse(data)
    taken: Counter[str] = Counter()
    with changing(ws, "import") as change:
        for item in items:
            scope = ws.scope(scope_name or item.scope)
            shelf, name = split_shelf(item.path)
            if shelf not in (LIVE, ARCHIVE) or not is_topic_name(name):
                raise UserError(f"{item.path[:80]!r} is not a topic's name; fix it in the bundle")
            path = _unique(scope, item.path, taken)
            topic = Topic(path, item.data)
            rival = facts.key_conflict(ws, scope, topic) if shelf == LIVE else ""
            if (rival or change.exists(scope, path)) and not force:
                skipped.append(scope.ref(path))
            else:
                if rival and change.exists(scope, rival):
                    change.shelve(scope, rival, ARCHIVE, superseded_by=path)
                change.put(scope, path, topic)
                imported.append(scope.ref(path))
                if item.modified:
                    change.backdate(scope, path, item.modified)
    return Taken(imported, skipped, change.redacted)


def _unique(scope: Scope, path: str, taken: Counter[str]) -> str:
    """Two topics of one name both stay: one scope name can stand for several folders."""
    shelf, name = split_shelf(path)
    path = shelf + names.usable(name)
    while True:
        key = f"{scope.name}/{path if sys.platform == 'linux' else path.casefold()}"
        taken[key] += 1
        if taken[key] == 1:
            return path
        path = f"{path.removesuffix('.md')}-{taken[key]}.md"
