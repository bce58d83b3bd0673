"""What a brief asks beside its turns: guards for rules, keywords for notes, and twins to merge. Each wording once."""

from __future__ import annotations

import os
from collections.abc import Iterator

from muse_memory.extract.similarity import share_a_subject, subject_words
from muse_memory.guards import guard_topics, sources
from muse_memory.guards.manage import inner_folders
from muse_memory.learn.reflection.brief_notes import name_of, whole
from muse_memory.search.entry import BANK, HANDOFF, HOSTS_OWN, IN_OVERVIEW, STANDING, Card
from muse_memory.search.render import clipped
from muse_memory.store import records
from muse_memory.store.files import mark_of
from muse_memory.store.scope import Scope
from muse_memory.store.topic import USER_VIA_AGENT, Topic
from muse_memory.workspace.scopes import Workspace

RULE = "rule"  # before an offer's number
MOST_LOOKED_AT = 3000
GUARD_TASK = """\
<rules> have no guards yet. For each that a single command or edit can plainly break, add \
{"topic": "rule/N", "guard": [...]}. Skip what only describes, and a rule whose \
condition no guard can check. Cover each usual way to break it, and stop \
nothing that it allows."""
KEYWORD_TASK = """\
For each of <without-keywords>, add {"topic": NAME, "keywords": [...]}: about eight words that someone \
would ask in who has not read it, such as symptoms, synonyms and the wider subject."""

TWIN_TASK = """\
Each pair in <twins> may be one lesson twice. If so, keep one: add {"archive": NAME} for the copy, \
unless it says more that matters; then archive the other, if that is not marked (user)."""


class Rule:
    """`topic` is the one that says it, if that is ours to change."""

    def __init__(self, wording: str, place: str, topic: tuple[Scope, str] | None = None) -> None:
        self.wording, self.place, self.topic = wording, place, topic
        self.mark, self.is_everywhere = mark_of(wording), False


def is_ours_to_change(scope: Scope, topic: Topic) -> bool:
    return not (scope.shared or topic.field("imported"))


def rules(ws: Workspace, host: str) -> Iterator[Rule]:
    for index in ws.hook_indexes():
        for card in (card for card in index.labelled(STANDING, 300) if card.is_rule):
            topic = sources.in_force(index.scope, card)
            if topic and not (topic.items("guard") and topic.source == USER_VIA_AGENT):
                own = (index.scope, card.path) if is_ours_to_change(index.scope, topic) else None
                for said in topic.statements()[: sources.MOST_STATEMENTS]:
                    yield Rule(said[: sources.LONGEST_QUOTED], "", own)
    lines = sources.instructions(ws, host, inner_folders(ws, host))
    for line in (line for line in lines if line.code or not line.text.endswith(":")):
        name = sources.name_of(ws, line)
        place = os.path.basename(name) if os.path.isabs(name) else name
        rule = Rule(sources.wording_of(line), " > ".join([place, *line.above[:-1]])[:200])
        rule.is_everywhere = os.path.isabs(name)
        yield rule


def untried_rules(ws: Workspace, host: str) -> list[Rule]:
    if not ws.config["guards_enabled"]:
        return []
    known = {*records.TRIED.of(ws.project.id), *guard_topics.by_wording(ws)}
    found = {rule.mark: rule for rule in rules(ws, host) if rule.mark not in known}
    return sorted(found.values(), key=lambda rule: not sources.reads_like_a_rule(rule.wording))


def rule_lines(waiting: list[Rule], room: int) -> tuple[list[str], list[str]]:
    """The lines that fit, and the marks of their rules."""
    lines: list[str] = []
    marks: list[str] = []
    for rule, before in zip(waiting, [None, *waiting]):
        is_elsewhere = not before or before.place != rule.place
        new = [f"# {rule.place or 'Saved rules'}"] if is_elsewhere else []
        new.append(f"{RULE}/{len(marks) + 1}: {' '.join(rule.wording.split())}")
        room -= len("\n".join(new))
        if marks and room < 0:
            break
        lines += new
        marks.append(rule.mark)
    return lines, marks


def without_keywords(ws: Workspace) -> Iterator[tuple[str, str]]:
    """The line for each note, and its mark."""
    tried = records.TRIED.of(ws.project.id)
    for index in ws.hook_indexes():
        for card in index.labelled(IN_OVERVIEW, MOST_LOOKED_AT):
            is_searched = card.kind not in (HANDOFF, BANK) and not card.is_fact
            if is_searched and not card.has_keywords and (mark := _mark(card)) not in tried:
                yield f"{name_of(index.scope, card)}: {_gist(card)}", mark


def _gist(card: Card) -> str:
    is_titled = not card.summary.startswith(card.title.rstrip("…"))
    return clipped(f"{card.title}. {card.summary}" if is_titled else card.summary, 300)


def _mark(card: Card) -> str:
    return mark_of(f"keywords {_gist(card)}")


def twins(ws: Workspace) -> Iterator[tuple[str, str, list[str]]]:
    """Each copy from a host's own memory that is like a note of ours: its lines, its mark, both refs."""
    cards = {
        index.scope.ref(card.path): (index.scope, card)
        for index in ws.hook_indexes()
        for label in (STANDING, IN_OVERVIEW)
        for card in index.labelled(label, 300)
        if card.kind not in (HANDOFF, BANK)
    }
    copies = [ref for ref, (s, card) in cards.items() if card.source == HOSTS_OWN and not s.shared]
    subjects = {ref: subject_words(card.summary) for ref, (_, card) in cards.items() if copies}
    ours, tried = [ref for ref in subjects if ref not in copies], records.TRIED.of(ws.project.id)
    for copy in copies if ours else ():
        other = max(ours, key=lambda ref: len(subjects[ref] & subjects[copy]))
        texts = [cards[ref][1].summary for ref in (copy, other)]
        if share_a_subject(*texts) and (mark := mark_of(f"twins {texts}")) not in tried:
            lines = [f"Copy: {whole(ws, *cards[copy])}", f"Other: {whole(ws, *cards[other])}"]
            yield "\n".join(lines), mark, [copy, other]


class Offer:
    """As much as fits in `room`, rules first."""

    def __init__(self, ws: Workspace, host: str, room: int) -> None:
        waiting = untried_rules(ws, host)
        self.rules, self.rule_marks = rule_lines(waiting, room)
        self.notes: list[str] = []
        self.note_marks: list[str] = []
        self.has_more = len(self.rule_marks) < len(waiting)
        self.twins: list[str] = []
        self.pairs: list[list[str]] = []
        room = max(room - len("\n".join(self.rules)), room // 3)
        for line, mark, pair in twins(ws):
            if self.twins and room < len(line):
                self.has_more = True
                break
            room -= len(line)
            self.twins.append(line)
            self.pairs.append(pair)
            self.note_marks.append(mark)
        for line, mark in without_keywords(ws):
            room -= len(line)
            if self.notes and room < 0:
                self.has_more = True
                break
            self.notes.append(line)
            self.note_marks.append(mark)

    def save(self, project: str, batch: str) -> None:
        offered = {"rules": self.rule_marks, "notes": self.note_marks, "has_more": self.has_more}
        records.OFFERS.put(project, batch, {**offered, "twins": self.pairs})


def offered_rules(ws: Workspace, host: str, batch: str) -> dict[str, Rule]:
    """By their names in the brief, without any that has been reworded since."""
    marks = records.OFFERS.get(ws.project.id, batch).get("rules", [])
    known = {rule.mark: rule for rule in rules(ws, host)}
    return {f"{RULE}/{n}": known[mark] for n, mark in enumerate(marks, 1) if mark in known}


def note_tried(project: str, batch: str) -> bool:
    """Returns whether more was waiting than the batch could hold."""
    offered = records.OFFERS.get(project, batch)
    for mark in (*offered.get("rules", ()), *offered.get("notes", ())):
        records.TRIED.put(project, mark, {})
    return bool(offered.get("has_more"))
