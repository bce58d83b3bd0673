"""MEMORY.md: a short grouped list of a scope's topics, between whatever other people wrote there.

Muse injects the file whole, so our part is bounded.
"""

from __future__ import annotations

import os
import re
from urllib.parse import quote

from muse_memory.search.entry import IN_OVERVIEW, Card
from muse_memory.search.index import Index
from muse_memory.search.render import clipped
from muse_memory.store import files, git, overview_notes
from muse_memory.store.overview_notes import BEGIN, END, without_old_list
from muse_memory.store.scope import OVERVIEW, Scope
from muse_memory.store.times import as_date
from muse_memory.text import NotUtf8Error, counted, printable, with_newlines_of

MOST_ROWS, MOST_BYTES = 48, 4096
_SECTIONS = {
    "Standing rules": {"rule"},
    "Decisions": {"decision"},
    "Fixes & Gotchas": {"fix", "gotcha"},
    "Preferences": {"preference"},
}
_REST = "Facts & Notes"
_IGNORED = ("/.gitignore", f"/{OVERVIEW}", ".muse-memory.lock", ".*.tmp")


def refresh(index: Index) -> None:
    scope = index.scope
    path = scope.locate(OVERVIEW)
    if scope.shared and not _keep_out_of_git(scope):
        return
    old = files.read_bytes(path)
    try:
        text = overview_notes.read(path)
    except NotUtf8Error:
        return  # `check` names it
    newline = with_newlines_of(text, "\n")
    start, end = text.find(BEGIN), text.find(END, max(0, text.find(BEGIN)))
    if 0 <= start < end:
        start = text.rfind(BEGIN, start, end)
        before, after = text[:start], text[end + len(END) :]
    else:
        before, after = (without_old_list(text) or "# Memory\n") + newline, newline
    new = (before + with_newlines_of(text, _generated(index)) + after).encode("utf-8", "replace")
    if new != old and files.read_bytes(path) == old:  # Muse writes here too, without our lock
        files.write(path, new, private=not scope.shared, durable=True)


def _keep_out_of_git(scope: Scope) -> bool:
    """Ignore the file, so that branches cannot conflict on it. False if the team committed one."""
    committed = git.ask(scope.directory, "ls-files", "--", OVERVIEW)
    if committed or (committed is None and git.refusal(scope.directory)):
        return False
    path = os.path.join(scope.directory, ".gitignore")
    if not os.path.lexists(path):
        files.write(path, "".join(f"{line}\n" for line in _IGNORED).encode(), private=False)
    # A .gitignore of the team's own decides for itself.
    return git.ask(scope.directory, "check-ignore", OVERVIEW) != ""


def _generated(index: Index) -> str:
    topics, *_, archived, _ = index.totals()
    live = topics - archived
    chosen, room = [], MOST_BYTES - 400  # the markers, headings and footer
    for card in index.labelled(IN_OVERVIEW, MOST_ROWS):
        room -= len(_row(card).encode()) + 2
        if room < 0:
            break
        chosen.append(card)
    chosen.sort(key=lambda card: (-card.importance, card.title))
    lines = [BEGIN]
    for section in (*_SECTIONS, _REST):
        if rows := [_row(card) for card in chosen if _section(card) == section]:
            lines += ["", f"## {section}", "", *rows]
    more = f" · {live - len(chosen)} more not listed" if live > len(chosen) else ""
    return "\n".join([*lines, "", f"_{counted(live, 'topic')} · {archived} archived{more}_", END])


def _section(card: Card) -> str:
    labels = {card.kind, *card.tags, *(["rule"] if card.importance == 5 else [])}
    return next((section for section, kinds in _SECTIONS.items() if kinds & labels), _REST)


def _row(card: Card) -> str:
    link = f"[{markdown_text(clipped(card.title, 70))}]({quote(card.name, errors='replace')})"
    repeats = card.summary.rstrip(".") in ("", card.title)
    summary = "" if repeats else f" - {markdown_text(clipped(card.summary, 110))}"
    return f"- {link}{summary} · imp:{card.importance} · {as_date(card.updated)}"


def markdown_text(text: str) -> str:
    """Text that stays text inside a link, a table cell or a list."""
    visible = printable(text)
    return re.sub(r"[\\\[\]|]", r"\\\g<0>", visible).replace("<", "&lt;")
