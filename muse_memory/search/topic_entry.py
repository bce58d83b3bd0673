"""Building a topic's index entry from its file. Loaded only when a file has changed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import (
    BANK,
    HANDOFF,
    MOST_ANCHORS,
    PASSAGE_BREAK,
    RULE_KINDS,
    Card,
    IndexEntry,
)
from muse_memory.search.outlines import is_record, lapsed_status, outline
from muse_memory.search.render import clipped, sentences
from muse_memory.search.terms import terms
from muse_memory.store import files, records
from muse_memory.store.links import links_in
from muse_memory.store.scope import ARCHIVE, Scope, split_shelf
from muse_memory.store.topic import Topic, blocks, is_heading, plain
from muse_memory.text import boolean

PASSAGE_CHARS = 400
SUMMARY_CHARS = 400
RULE_FILE_CHARS = 1400
OPENING_TERMS = 60
MOST_MENTIONS = 40
# Bookkeeping, and what is searched under another name. Any other key, such as `symptoms`, counts.
_NOT_SEARCHED = {
    *("title", "name", "description", "tags", "kind", "type", "importance", "source", "pinned"),
    *("created", "updated", "date", "expires", "supersedes", "superseded_by", "captured"),
    *("anchors", "anchored_in", "imported", "alwaysapply", "guard", "turn"),
}
_NOT_SHOWN = {*_NOT_SEARCHED, "paths", "key", "aliases", "alias", "cssclasses", "keywords"}
_POSITION = {"agent", "commit", "branch", "phase"}  # bookkeeping in a decision or a work note
# src/app.py, app.py, gen/, bin/deploy, Makefile, .env
_PATH = re.compile(
    r"(?<![\w./:@~-])((?:[\w.@-]{1,80}/){1,12}(?:[\w.-]{0,80}\w)?"
    r"|[\w.-]{0,80}\.[A-Za-z]\w{0,11}|[A-Z][a-z]{1,12}file)(?![\w/])"
)
STANDING_KINDS = (*RULE_KINDS, HANDOFF, BANK)
_STANDING = re.compile(
    rb"(?im)^\s*(?:(?:kind|type|tags):.*(?:rule|preference|handoff|bank)|pinned:|importance: *5)"
)
_MERGE_MARKER = re.compile(r"(?m)^(?:<{7} |>{7} |={7}$).*")


def read_entry(scope: Scope, path: str, stamp: int) -> IndexEntry:
    """A file that cannot be read gets an empty entry that says why."""
    try:
        topic, problem = scope.read(path), ""
    except (OSError, UserError) as error:
        topic, problem = None, str(error)
    if topic is None:  # it is listed, but no search finds it
        return IndexEntry(entry_of(Topic(path, b""), stamp, problem).card, PASSAGE_BREAK, "", "")
    if "\n<<<<<<< " in f"\n{topic.text}" and "\n>>>>>>> " in topic.text:
        problem = f"{scope.ref(path)} has merge markers; resolve the conflict in the file"
        topic = topic.with_text(_MERGE_MARKER.sub("", topic.text))
    if scope.shared or topic.field("imported"):  # its file is not ours to give keywords
        kept = records.KEYWORDS.get("", files.mark_of(topic.body), words=list)
        return entry_of(topic, stamp, problem, kept.get("words", ()))
    return entry_of(topic, stamp, problem)


def may_be_in_digest(scope: Scope, path: str) -> bool:
    """A quick look at how a file begins, for whether it belongs in the opening digest."""
    try:
        return bool(_STANDING.search(files.read_bytes(scope.locate(path), 800) or b""))
    except (OSError, UserError):
        return False


def entry_of(
    topic: Topic, stamp: int, problem: str = "", keywords: Sequence[str] = ()
) -> IndexEntry:
    automatic = topic.automatic
    if (clean := redact(topic.text)) != topic.text:
        topic = topic.with_text(clean)
    shelf, name = split_shelf(topic.path)
    title, description, statements = topic.title, topic.field("description"), topic.statements()
    said = " ".join(statements) or _properties(topic)
    summary = said if len(said) <= SUMMARY_CHARS else clipped(description or said, SUMMARY_CHARS)
    applies_always, lapsed = boolean(topic.setting("alwaysapply")), lapsed_status(topic)
    if applies_always is not None:  # a rule file, whose description says only when it applies
        summary = clipped(said, RULE_FILE_CHARS)
    stands_by_kind = topic.kind in STANDING_KINDS and applies_always is not False
    is_standing = topic.pinned or ((stands_by_kind or topic.importance == 5) and not lapsed)
    passages = _passages(topic.body, title)
    card = Card(
        {
            "path": topic.path,
            "name": name,
            "stamp": stamp,
            "archived": shelf == ARCHIVE,
            "title": clipped(title, 100),
            "summary": summary or description,
            "whole": summary == said,
            "kind": topic.kind[:40],
            "key": topic.field("key"),
            "tags": topic.tags,
            "importance": topic.importance,
            "source": topic.source[:200],
            "pinned": topic.pinned,
            "automatic": automatic,
            "standing": is_standing and not shelf,
            "updated": topic.updated,
            "expires": topic.expires,
            "statements": len(statements),
            "chars": len(topic.body),
            "globs": topic.items("paths"),
            "mentions": _mentions(title, passages, short=summary == said),
            "links": list(dict.fromkeys(link[:3] for link in links_in(topic.text))),
            "aliases": topic.items("aliases") or topic.items("alias"),
            "problem": problem,
        }
    )
    if anchors := topic.items("anchors")[:MOST_ANCHORS]:
        card.anchors, card.anchored_in = anchors, topic.field("anchored_in")
    if lapsed:
        card.lapsed = lapsed
    if topic.items("guard"):
        card.has_guard = True
    if keywords or topic.items("keywords"):
        card.has_keywords = True
    if card.whole and statements:
        card.openings = [" ".join(statement.split()[:8]) for statement in statements]
    if topic.kind == HANDOFF:
        card.branch, card.phase, card.commit = map(topic.field, ("branch", "phase", "commit"))
    if card.is_blank:
        card.standing = False
        return IndexEntry(card, PASSAGE_BREAK, "", "")
    if parts := outline(topic):
        card.outline, card.summary, card.is_record = parts, " ".join(parts), is_record(topic)
        # Wherever a decision matches, it is told with its reason.
        is_decision = topic.kind not in (HANDOFF, BANK)
        card.whole = is_decision or len(card.summary) <= SUMMARY_CHARS
    passage_terms = [terms(passage) for passage in passages]
    opening = [term for found in passage_terms[:OPENING_TERMS] for term in found][:OPENING_TERMS]
    cue = terms(" ".join([description, *topic.tags]))
    skipped = _NOT_SEARCHED | _POSITION if card.outline else _NOT_SEARCHED
    others = [topic.field(key) for key in topic.fields if key not in skipped]
    head = [terms(f"{name.removesuffix('.md')} {title[:200]}"), cue + opening]
    searched = [cue + terms(" ".join([*others, *keywords])), *passage_terms]
    return IndexEntry(card, _lines(head), _lines(searched), PASSAGE_BREAK.join(["", *passages]))


def _properties(topic: Topic) -> str:
    """What a note with no text has to say."""
    keys = [key for key in topic.fields if key not in _NOT_SHOWN and topic.field(key)]
    shown = [f"{key}: {topic.field(key)}" for key in keys]
    return "; ".join(filter(None, [topic.field("description"), *shown])) if shown else ""


def _lines(rows: list[list[str]]) -> str:
    return PASSAGE_BREAK.join(map(" ".join, rows))


def _mentions(title: str, passages: list[str], *, short: bool) -> list[str]:
    """A long note names `README.md` or `src/` in passing, so there only a full path counts."""
    found = []
    for number, text in enumerate([title, *passages]):
        for path in _PATH.findall(text) if "/" in text or short or number < 2 else ():
            is_file = "." in path.rpartition("/")[2][1:]
            if short or number < 2 or (is_file and "/" in path):
                found.append(path.removeprefix("./"))
    return list(dict.fromkeys(found))[:MOST_MENTIONS]


def _passages(body: str, title: str) -> list[str]:
    passages = [""]
    for block in blocks(body):
        text = plain(block)
        if is_heading(block):
            text = text.lstrip("# ")
            if text == title:
                continue
            text = f"{text.rstrip(':')}:"
            if not passages[-1].endswith(":"):  # a section starts a passage of its own
                passages.append("")
        for sentence in sentences(text, longest=PASSAGE_CHARS):
            if len(passages[-1]) + len(sentence) > PASSAGE_CHARS:
                passages.append("")
            passages[-1] = f"{passages[-1]} {sentence}".lstrip()
    return [passage for passage in passages if passage]
