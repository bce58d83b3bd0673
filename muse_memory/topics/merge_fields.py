"""Merging two versions of a topic's frontmatter, key by key."""

from __future__ import annotations

from muse_memory.store import frontmatter
from muse_memory.store.topic import Topic
from muse_memory.text import tidy

LINK, DISPUTED = "conflicts_with", "instead_of"
# What both sides add to or take from one of these is all done.
_LISTS = ("tags", "paths", "guard", "aliases", "anchors")
# The product writes these by itself, so two values for one are nothing to ask anyone about.
BOOKKEEPING = (
    *("created", "updated", "captured", "source", "importance", "supersedes", "superseded_by"),
    *("agent", "commit", "branch", "anchors", "anchored_in", "imported", LINK, DISPUTED),
)
_MADE_UP = ("title", "kind", "key")  # for a new topic, from its first statement or its name


def entries_of(topic: Topic) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, entry in frontmatter.entries(frontmatter.split(tidy(topic.text))[1]):
        found[key] = found.get(key, "") + entry
    return found


def merge_fields(
    base: Topic | None, ours: Topic, theirs: Topic
) -> tuple[dict[str, str], dict[str, str]]:
    """The entries twice: with theirs where the two conflict, and with ours."""
    old, mine, other = entries_of(base) if base else {}, entries_of(ours), entries_of(theirs)
    ours_wins = {
        "created": ours.created < theirs.created,
        "updated": ours.updated > theirs.updated,
        "importance": ours.importance > theirs.importance,
        "source": theirs.automatic and not ours.automatic,
    }
    fields, disputed = {}, {}
    for key in {**other, **mine}:
        was, our, their = (side.get(key, "") for side in (old, mine, other))
        fields[key] = our if their == was or (our != was and not their) else their
        if was in (our, their) or not (our and their) or ours.field(key) == theirs.field(key):
            continue
        if key == "anchors" and ours.field("anchored_in") != theirs.field("anchored_in"):
            continue  # they are about two checkouts, and theirs is the one that stays named
        if key in _LISTS:
            fields[key] = _united(key, base, ours, theirs)
        elif ours_wins.get(key):
            fields[key] = our
        elif key not in BOOKKEEPING and (base or key not in _MADE_UP):
            disputed[key] = our
    return fields, {**fields, **disputed}


def _united(key: str, base: Topic | None, ours: Topic, theirs: Topic) -> str:
    old, our, their = (
        (side.tags if key == "tags" else side.items(key)) if side else []
        for side in (base, ours, theirs)
    )
    dropped = set(old) - (set(our) & set(their))
    items = [item for item in dict.fromkeys(their + our) if item not in dropped]
    return frontmatter.split(frontmatter.updated("", {key: items}))[1]
