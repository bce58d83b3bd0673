"""Summaries of topics with sections (work notes, bank pages, decision records), and their status."""

from __future__ import annotations

import re

from muse_memory.search.entry import BANK, DECISION, HANDOFF, RULE_KINDS
from muse_memory.search.render import cut_evenly
from muse_memory.store import sections
from muse_memory.store.times import as_date
from muse_memory.store.topic import Topic, blocks, is_heading, plain

_NOT_IN_FORCE = re.compile(
    r"(?im)(?:^|[.,;(>\u2192]|\bnow)[^\w\n]{0,9}"
    r"(super[sc]eded|deprecated|obsolete|replaced|rejected|withdrawn)"
    r"(?![ \t]*(?!(?:by|in|on|as of|since|because)\b)[^\W\d])"  # not "rejected options"
)
_STATUS_LINE = re.compile(r"(?im)^[-*_|># \t]{0,9}status[*_ \t]{0,20}[:|](.{1,300})")
_DECISION = re.compile(r"(?:the )?decision(?: outcome)?$")
_OPENING_CHARS = 600
_NOT_RECORDS = (HANDOFF, BANK, "fix", "fact", *RULE_KINDS)  # their text may speak of any status
LONGEST = {DECISION: 600, HANDOFF: 1400, BANK: 1400}


def lapsed_status(topic: Topic) -> str:
    """A word such as `superseded` if the topic says that it does not hold; otherwise empty."""
    if topic.field("original_superseded_by", "superseded-by", "superseded by", "supersededby"):
        return "superseded"
    said = [topic.field("status")]
    if topic.kind not in _NOT_RECORDS and "status" in topic.body.lower():
        said += _STATUS_LINE.findall(topic.body[:_OPENING_CHARS])
        said += _sections(topic).get("status", [])[:5]
    found = _NOT_IN_FORCE.search(re.sub("~~[^~]*~~|_", "", "\n".join(said)))
    return found[1].lower() if found else ""


def decision(topic: Topic) -> str:
    """Empty unless it is a record. Minutes may have a Decision too, but no status or context."""
    may_be = topic.kind not in _NOT_RECORDS and "decision" in topic.body.lower()
    sections = _sections(topic) if may_be else {}
    has_context = any(name.startswith(("status", "context")) for name in sections)
    if sections and (has_context or topic.field("status") or _STATUS_LINE.search(topic.body)):
        return next((" ".join(sections[name]) for name in sections if _DECISION.match(name)), "")
    return ""


def _sections(topic: Topic) -> dict[str, list[str]]:
    """The statements under each heading, with those of its subsections."""
    found: dict[str, list[str]] = {}
    above: dict[int, list[str]] = {}
    for block in blocks(topic.body):
        if underlined := re.match(r"(.{1,80})\n(?:===+|---+)[ \t]*(?:\n|$)", block):
            heading, block = f"## {underlined[1]}", block[underlined.end() :]
        else:
            heading, block = (block, "") if is_heading(block) else ("", block)
        if heading:
            level = len(heading) - len(heading.lstrip("#"))
            above = {higher: said for higher, said in above.items() if higher < level}
            above[level] = found.setdefault(heading.strip("#*_:.0123456789 \t").lower(), [])
        for said in above.values() if block else ():
            said.append(plain(block))
    return found


def outline(topic: Topic) -> list[str]:
    """Empty for any other topic, such as a decision that was only said in passing."""
    if topic.kind not in LONGEST or (topic.kind == DECISION and not is_record(topic)):
        decided = decision(topic)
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
