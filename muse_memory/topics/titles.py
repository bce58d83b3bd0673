"""The path and the title that a topic gets."""

from __future__ import annotations

import re

from muse_memory.search.render import clipped
from muse_memory.search.word_lists import EVERYDAY, STOPWORDS
from muse_memory.store import files, names
from muse_memory.store.change import Change
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic, is_heading
from muse_memory.text import encodable
from muse_memory.workspace import refs

TITLE_CHARS = 70
NAME_WORDS, NAME_CHARS = 4, 30
_GENERIC_WORDS = set("always decided use uses run file files code failed fails".split())


def named_path(scope: Scope, name: str) -> str:
    """An existing topic by its name, however spelled, or else the safe form of the name."""
    safe, exact = refs.saved_as([scope], name), name.removesuffix(".md") + ".md"
    if exact.lower() != "memory.md" and exact[0] != "." and scope.stamp(exact):
        return exact
    known = exact if scope.stamp(safe) else refs.respelled([scope], exact)
    return safe if known == exact else known


def proper_path(scope: Scope, path: str, name: str, title: str) -> str:
    """Where the topic at `path` belongs, if it is not the one meant: C# used to be saved as `c.md`."""
    is_by_name = name.removesuffix(".md") != path[:-3] and names.path_for(name) == path
    if not is_by_name or not (topic := scope.read(path)) or topic.title == title:
        return path
    folder, slash, file = path.rpartition("/")
    is_misfiled = f"{names.ascii_slug(topic.title)}.md" == file
    return f"{folder}{slash}{names.slug(topic.title)}.md" if is_misfiled else path


def derived_path(change: Change, scope: Scope, text: str, kind: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"\[redacted:[\w-]+\]", " ", text[:400].lower()))
    telling = [w for w in dict.fromkeys(words) if w not in STOPWORDS | _GENERIC_WORDS | {kind}]
    keywords = [word for word in telling if word == "never" or word not in EVERYDAY]
    keywords = keywords if len(keywords) > 2 else telling
    while keywords[1:] and (len(keywords) > NAME_WORDS or len("-".join(keywords)) > NAME_CHARS):
        keywords.pop()
    # Two branches must not give different facts the same name.
    unique = [files.fingerprint(text[:1000])[-4:]] if scope.shared else []
    return change.free_path(scope, names.slug(" ".join([kind, *keywords, *unique])) + ".md")


def title_from(text: str) -> str:
    """A long statement is titled by its first clause, where that is more than a few words."""
    title = Topic("", encodable(text).encode()).title
    clause = re.split(r"[;:] |, (?:so|because|since|which|but) | because | \(", title)[0]
    is_better = len(title) > TITLE_CHARS and clause.count(" ") > 2 and clause.count("`") % 2 == 0
    return clipped(clause if is_better else title, TITLE_CHARS).rstrip(".")


def title_for(text: str, topic: str) -> str:
    if is_heading(text) or not topic:
        return title_from(text)
    name = topic.removesuffix(".md").rpartition("/")[2]
    if " " in name or name[0] == "_":
        return name
    return name[:1].upper() + name[1:].replace("-", " ").replace("_", " ")
