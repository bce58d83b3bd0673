"""Converting another tool's note to a topic. Only its links and frontmatter change."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from muse_memory.errors import UserError
from muse_memory.importers.source import MUXD, OBSIDIAN, Scan
from muse_memory.record import parse_json
from muse_memory.redaction import redact
from muse_memory.store import git, names
from muse_memory.store.files import opening_of
from muse_memory.store.links import links_in
from muse_memory.store.scope import LARGEST_TOPIC, OVERVIEW, is_topic_name
from muse_memory.store.times import as_timestamp
from muse_memory.store.topic import Topic, as_block, is_heading, revision
from muse_memory.text import boolean, decode, tidy
from muse_memory.topics.merge_fields import LINK

# These mean something here that their author did not intend, so they are kept as `original_KEY`.
_OURS = ("source", "key", "captured", "imported", "supersedes", "superseded_by", LINK)
_BANK_PAGES = {
    "projectbrief": "brief",
    "productcontext": "product-context",
    "systempatterns": "system-patterns",
    "techcontext": "tech-context",
    "activecontext": "active-context",
    "progress": "progress",
}
_LINK = re.compile(
    r"!?\[\[([^\[\]|#^]{1,300}?)(?:[|#^][^\[\]]{0,300})?\]\]"
    r"|\[[^\[\]]{0,300}\]\(<?([^()<>#]{1,300})(?:#[^()]{0,300})?>?\)"
)
_ROW_ENDING = re.compile(r"(?:\s*[-:\u2013\u2014]+\s+(.{1,300}))?")
_TAG = re.compile(r"(?<!\S)#([\w/-]{1,80})")
_CODE = re.compile(
    r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`|\[\[[^\[\]\n]*\]\]|<!--.*?(?:-->|\Z)"
)
_RULES_FOLDER = re.compile(r"(.*)/\.(?:cursor/rules|claude/rules|github/instructions)/")
INDEX = "an index of links"


class SourceNote(NamedTuple):
    name: str  # in the source
    topic: Topic  # at the path that it would like
    digest: str  # of what the source says, whatever the note is called
    is_index: bool  # it says nothing but links to other notes


class NotKnowledgeError(Exception):
    """A note with nothing to remember. The message says what it is instead."""


class NoteReader:
    def __init__(self, scan: Scan) -> None:
        self._scan, self._source = scan, scan.source

    def note(self, name: str) -> SourceNote:
        text = self._text(name)
        is_fact = self._source.form == MUXD
        topic = _fact(name, text) if is_fact else self._page(name, text)
        digest = revision(redact(f"{name}\n{text}" if is_fact else text).encode())[:12]
        changed = as_timestamp(os.path.getmtime(self._source.place_of(name)))
        dates = {} if topic.field("created", "date", "updated") else {"created": changed}
        topic = topic.with_fields(**dates, source=self._source.form)
        return SourceNote(name, topic, digest, not is_fact and self._is_index(name, topic))

    def relinked(self, note: SourceNote, path: str, path_of: Callable[[str], str]) -> Topic:
        """The note's topic for `path`, with each link leading to the topic of the note it meant."""
        text, pieces, done = note.topic.text, [], 0
        is_moved = posixpath.dirname(path) != posixpath.dirname(note.name)
        for link in links_in(text):
            name = self._resolve(note.name, link.target) if link.start >= done else ""
            target = path_of(name) if name else ""
            if target and (target != name or (is_moved and not link.wiki)):
                relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{path}"))
                pieces += [text[done : link.start], target[:-3] if link.wiki else quote(relative)]
                done = link.end
        return note.topic.with_text("".join(pieces) + text[done:]) if pieces else note.topic

    def linked_from(self, note: SourceNote) -> set[str]:
        return {self._resolve(note.name, link.target) for link in links_in(note.topic.text)}

    def _resolve(self, name: str, target: str) -> str:
        """The note that a link in note `name` points to, or ""."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        by_path, by_ending = self._names
        return by_path.get(_folded(beside)) or by_ending.get(_folded(target.lstrip("/")), "")

    @cached_property
    def _names(self) -> tuple[dict[str, str], dict[str, str]]:
        by_ending: dict[str, str] = {}
        for name in sorted(self._scan.stamps, key=lambda name: (name.count("/"), name)):
            parts = _folded(name).split("/")
            for start in range(len(parts)):
                by_ending.setdefault("/".join(parts[start:]), name)
        return {_folded(name): name for name in self._scan.stamps}, by_ending

    def _text(self, name: str) -> str:
        if self._source.form == MUXD:
            return tidy(self._scan.facts[name])
        data = opening_of(self._source.place_of(name), LARGEST_TOPIC + 1)
        if len(data) > LARGEST_TOPIC:
            raise UserError("it is over 1 MiB; split it")
        if "\0" in (text := decode(data, "it")):
            raise UserError("it is not text")
        return text

    def _page(self, name: str, text: str) -> Topic:
        stem = name.rpartition(".")[0] or name.lstrip(".")
        path = names.usable(f"{stem}.md")
        if not (is_topic_name(path) and path.isprintable()) or "\\" in path:
            path = names.path_for(path)
        topic = Topic(path, text.encode())
        if name.rpartition("/")[2] == OVERVIEW:
            rest = [line for line in topic.body.split("\n") if not self._row(name, line)[0]]
            if rest != topic.body.split("\n"):
                topic = topic.with_body("\n".join(rest))
                if all(map(_is_heading_or_blank, rest)):
                    raise NotKnowledgeError(INDEX)
        self._require_knowledge(name, topic)
        fields: dict[str, object] = {}
        for key in filter(topic.fields.get, _OURS):
            fields.update({key: None, f"original_{key}": topic.fields[key]})
        if not topic.field("description") and name in self._descriptions:
            fields["description"] = self._descriptions[name]
        if self._source.form == OBSIDIAN:
            fields.update(_as_obsidian_shows(topic, stem.rpartition("/")[2]))
        fields.update(_as_rule(topic, self._source.place_of(name)))
        if page := self._bank.get(name):
            topic, fields["kind"] = Topic(f"bank/{page}.md", topic.data), "bank"
        return topic.with_fields(**fields)

    def _require_knowledge(self, name: str, topic: Topic) -> None:
        if not topic.body.strip() and ("alwaysapply" in topic.fields or not topic.fields):
            raise NotKnowledgeError("empty")
        if "excalidraw-plugin" in topic.fields:
            raise NotKnowledgeError("a drawing")
        if self._templates and name.startswith(f"{self._templates}/"):
            raise NotKnowledgeError("a template")

    def _is_index(self, name: str, topic: Topic) -> bool:
        lines = [line for line in topic.body.split("\n") if not _is_heading_or_blank(line)]
        return bool(lines) and all(self._is_navigation(name, line) for line in lines)

    def _is_navigation(self, name: str, line: str) -> bool:
        """Links to other notes, and no word beside them."""
        targets = [_target(found) for found in _LINK.finditer(line[:4000])]
        if not (targets and all(self._resolve(name, target) for target in targets)):
            return False
        return len(line) < 4000 and not re.search(r"\w", _LINK.sub("", _unlisted(line)))

    def _row(self, name: str, line: str) -> tuple[str, str]:
        """Of a MEMORY.md row, `- [Title](note.md) - what it holds`: the note, and those words."""
        found = _LINK.match(row := _unlisted(line).strip())
        words = found and _ROW_ENDING.fullmatch(row[found.end() :])
        return (
            (self._resolve(name, _target(found)), words[1] or "") if found and words else ("", "")
        )

    @cached_property
    def _descriptions(self) -> dict[str, str]:
        try:
            text = self._text(OVERVIEW) if OVERVIEW in self._scan.stamps else ""
        except (OSError, UserError):
            return {}  # reported when it is read as a note
        return dict(self._row(OVERVIEW, line) for line in text.split("\n"))

    @cached_property
    def _bank(self) -> dict[str, str]:
        """The pages, if the source is a memory bank. A lone `progress.md` makes none."""
        stems = {name: re.sub("[-_ ]", "", _folded(name)) for name in self._scan.stamps}
        pages = {name: _BANK_PAGES[stem] for name, stem in stems.items() if stem in _BANK_PAGES}
        return pages if set(pages.values()) - {"progress"} else {}

    @cached_property
    def _templates(self) -> str:
        if self._source.form != OBSIDIAN:
            return ""
        data = opening_of(os.path.join(self._source.path, ".obsidian", "templates.json"))
        return str(parse_json(data, folder=str).get("folder", "")).strip("/")


def _fact(key: str, text: str) -> Topic:
    key = " ".join(key.split())
    if not (key and text.strip()):
        raise NotKnowledgeError("empty")
    if redact(f"{key}: {text}") != f"{key}: {redact(text)}":  # `password`, then a word
        raise UserError("it looks like a credential")
    path = f"fact-{names.slug(key)}.md"
    topic = Topic(path, b"").with_fields(title=key, kind="fact", key=key, pinned=True)
    return topic.with_body(as_block(text))


def _as_obsidian_shows(topic: Topic, stem: str) -> dict[str, object]:
    """There, the file's name is the title, and a #tag may stand anywhere in the text."""
    fields: dict[str, object] = {} if topic.field("title", "name") else {"title": stem}
    listed = [word.lstrip("#") for word in " ".join([*topic.tags, *topic.items("tag")]).split()]
    inline = [tag for tag in _TAG.findall(_CODE.sub("", topic.body)) if not tag.isdigit()]
    tags = list(dict.fromkeys([*listed, *inline[:100]]))
    return fields if tags == topic.tags else {**fields, "tags": tags}


def _as_rule(topic: Topic, place: str) -> dict[str, object]:
    """When another agent's rule applies, in a topic's own keys. Empty if the note is no rule."""
    place = place.replace(os.sep, "/")
    name = place.rpartition("/")[2].lower()
    globs = topic.items("globs") or topic.items("applyto") or topic.items("paths")
    has_rule_keys = topic.field("alwaysapply", "applyto", "globs")
    if "/.claude/rules/" in place or name in (".cursorrules", "copilot-instructions.md"):
        is_always = not globs
    elif name.endswith((".mdc", ".instructions.md")) or has_rule_keys:
        is_always = bool(boolean(topic.setting("alwaysapply")))
    else:  # in Claude Code's memory, feedback is how the user wants the work done
        return {"kind": "rule"} if topic.kind == "feedback" else {}
    if is_always or (globs and set(globs) <= {"**", "**/*"}):
        is_always, globs = True, []
    if folder := _folder_served(place):
        is_always, globs = False, [folder] if is_always else _within(folder, globs)
    return {"kind": "rule", "alwaysapply": is_always, "paths": globs}


def _folder_served(place: str) -> str:
    """Rules that lie in a subfolder of a checkout are about that folder alone."""
    owner = _RULES_FOLDER.match(place)
    checkout = git.find_checkout(os.path.normpath(owner[1])) if owner else None
    folder = os.path.relpath(owner[1], checkout.root) if owner and checkout else "."
    return "" if folder == "." else folder.replace(os.sep, "/") + "/"


def _within(folder: str, globs: list[str]) -> list[str]:
    found = []
    for glob in re.findall(r"(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|[^,])+", ",".join(globs)[:4000]):
        sign, rest = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
        rest = rest.removeprefix("./").removeprefix(folder) if "/" in rest else f"**/{rest}"
        found.append(sign + folder + rest.lstrip("/"))
    return found


def _target(link: re.Match[str]) -> str:
    return (link[1] or unquote(link[2])).strip()


def _unlisted(line: str) -> str:
    return re.sub(r"^\s*(?:[-*+]|\d{1,3}[.)])\s+", "", line)


def _is_heading_or_blank(line: str) -> bool:
    return is_heading(line) or not re.search(r"\w", line)


def _folded(name: str) -> str:
    return re.sub(r"\.(?:md|mdc|markdown)$", "", name.casefold())
