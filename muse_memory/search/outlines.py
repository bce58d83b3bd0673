"""A topic with sections, on one line: each section gets its turn, however long the others are."""

from __future__ import annotations

from muse_memory.search import records
from muse_memory.search.entry import BANK, DECISION, HANDOFF
from muse_memory.search.excerpt import cut_evenly
from muse_memory.store import sections
from muse_memory.store.times import as_date
from muse_memory.store.topic import Topic

LONGEST = {DECISION: 600, HANDOFF: 1400, BANK: 1400}


def outline(topic: Topic) -> list[str]:
    """Empty for any other topic, such as a decision that was only said in passing."""
    if topic.kind not in LONGEST or (topic.kind == DECISION and not is_record(topic)):
        decided = records.decision(topic)
        return cut_evenly([f"Decision: {decided}"], LONGEST[DECISION]) if decided else []
    parts = []
    for heading, text in sections.split(topic.body):
        # What is still to do must survive a cut.
        if said := sorted(sections.items(text), key=lambda item: item[:3].lower() == "[x]"):
            joined = " ".join(item if item[-1:] in ".!?:;" else f"{item};" for item in said)
            joined = f"{joined[:-1]}." if joined.endswith(";") else joined
            parts.append(f"{heading}: {joined}" if heading else joined)
    if parts and topic.kind == HANDOFF:
        parts.insert(0, f"As of {as_date(topic.updated)}.")
    return cut_evenly(parts, LONGEST[topic.kind])


def is_record(topic: Topic) -> bool:
    return topic.kind == DECISION and bool(topic.field("agent"))
