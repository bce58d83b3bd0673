"""Comparing a statement with memory and the instruction files: a repeat, a contradiction, or new."""

from __future__ import annotations

import re
import time

from muse_memory.config import GLOBAL
from muse_memory.extract.contradiction import differs_in_symbols, negates
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.hosts.instructions import Instruction, lines_loaded
from muse_memory.search.entry import BANK, HANDOFF
from muse_memory.search.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from muse_memory.store.change import Change
    from muse_memory.store.scope import Scope
    from muse_memory.store.topic import Topic
    from muse_memory.workspace.scopes import Workspace

# These record events, and a later event takes nothing back.
_EVENTS = ("fix", "milestone")
_FORBIDS = r"(?i)\b(?:never|do not|don.?ts?|avoid|forbidden|prohibited|not allowed)\b"


def is_rewordable(topic: Topic) -> bool:
    return topic.automatic and len(topic.statements()) == 1


def claims(topic: Topic) -> list[str]:
    """The statements that a topic asserts. Of a decision record, only the decision."""
    from muse_memory.search.outlines import is_record

    return topic.statements()[: 1 if is_record(topic) else None]


class Negated:
    """A stored statement that a new one negates. `clear` if no one need be asked."""

    def __init__(self, scope: Scope, topic: Topic, said: str, clear: bool) -> None:
        self.scope, self.topic, self.said, self.clear = scope, topic, said, clear
        self.ref = scope.ref(topic.path)


class Comparison:
    """With a `change`, topics are seen as it would leave them; `new` are those it creates."""

    def __init__(
        self,
        ws: Workspace,
        scope: Scope,
        text: str,
        change: Change | None = None,
        new: Sequence[tuple[Scope, str]] = (),
    ) -> None:
        self._ws, self._scope, self._text = ws, scope, text
        self.statement = Statement(text)
        places = {(other.key, path): other for other, path in new}
        for other in ws.scopes():
            for entry in ws.index(other).candidates(terms(text), 8):
                card = entry.card
                passing = card.kind in (HANDOFF, BANK)  # rewritten as the work goes on
                if not (card.problem or passing or card.is_expired(time.time())):
                    places[other.key, card.path] = other
        self.topics = [
            (other, topic)
            for (_, path), other in places.items()
            if (topic := change.read(other, path) if change else other.read(path))
        ]

    def duplicate(self, tags: Sequence[str] = ()) -> tuple[Scope, Topic] | None:
        """A live topic that already says this, wherever the new one would have been seen."""
        for other, topic in self.topics:
            # The user's own rule is kept even if a repository has it.
            visible = not other.shared and self._scope.name != GLOBAL
            counts = (other.name == self._scope.name or visible) and set(tags) <= set(topic.tags)
            if counts and self._repeats(topic):
                return other, topic
        return None

    def _repeats(self, topic: Topic) -> bool:
        threshold = self._ws.config["dedupe_threshold"]
        return any(
            is_alike(self.statement, theirs, threshold)
            # A capture can take on fuller words. What a person wrote is left as it is.
            and (is_rewordable(topic) or self.statement.core <= theirs.core)
            for said in claims(topic)[:500]
            for theirs in map(Statement, {said, *said.split(". ")[:20]})
        )

    def _claims(self, *, shared: bool) -> Iterator[tuple[Scope, Topic, list[str]]]:
        """The topics that a statement could contradict, with what each holds to be so."""
        for other, topic in self.topics:
            if topic.kind not in _EVENTS and (shared or not other.shared):
                yield other, topic, claims(topic)[:500]

    def conflicts(self, kind: str) -> list[Negated]:
        """The statements that this one plainly negates. A repository's cannot hold up the user's word."""
        found = []
        for other, topic, statements in () if kind in _EVENTS else self._claims(shared=False):
            if said := next((s for s in statements if self._negates(Statement(s))), ""):
                # One project's rule may be just an exception to a global one.
                reaches = other.name != GLOBAL or self._scope.name == GLOBAL
                found.append(Negated(other, topic, said, reaches and len(statements) == 1))
        return found

    def opposites(self) -> list[Negated]:
        """The statements, in any scope, that can hardly hold together with this one."""
        return [
            Negated(other, topic, said, clear=False)
            for other, topic, statements in self._claims(shared=True)
            for said in statements[:100]
            if self._is_opposite(Statement(said[:1000]))
        ]

    def opposite_lines(self, lines: list[Instruction]) -> list[Instruction]:
        return [
            line
            for line, readings in self._related(lines)
            if any(map(self._is_opposite, readings))
            if not any(is_alike(self.statement, theirs, 0.9) for theirs in readings)
        ]

    def _related(self, lines: list[Instruction]) -> Iterator[tuple[Instruction, list[Statement]]]:
        """The lines that have half of this statement's words, each with what it may mean."""
        stems = [term[:3] for term in self.statement.core]
        for line in lines:
            if 2 * sum(stem in line.text.lower() for stem in stems) >= len(stems):
                yield line, list(readings_of(line.text, line.heading))

    def _negates(self, theirs: Statement) -> bool:
        ours = self.statement
        is_mention = _only_names(theirs, ours) or _only_names(ours, theirs)
        return not is_mention and negates(ours, theirs)

    def _is_opposite(self, theirs: Statement) -> bool:
        ours = self.statement
        if _only_names(theirs, ours) or _only_names(ours, theirs):
            return False
        return negates(ours, theirs) or negates(theirs, ours) or differs_in_symbols(ours, theirs)

    def is_instructed(self) -> bool:
        """Whether a file that this host gives the agent anyway says this."""
        ours, ws = self.statement, self._ws
        related = self._related(lines_loaded(ws.caller.host, ws.root, ws.project.start))
        said = (theirs for _, readings in related for theirs in readings)
        return any(is_alike(ours, theirs, 0.75) and ours.core <= theirs.core for theirs in said)


def _only_names(said: Statement, rule: Statement) -> bool:
    """Whether it is a label ("Force-push") or a subject ("Force-pushing"), and asks for nothing."""
    first = "".join(said.words[:1])
    is_subject = first.endswith("ing") and first not in rule.words
    return not said.denials and (len(said.words) == 1 or is_subject)


def readings_of(line: str, heading: str) -> Iterator[Statement]:
    """What a line of an instruction file may be taken to say. Under "Never", it says the opposite."""
    forbids = re.search(_FORBIDS, heading)
    for sentence in {line, *line.split(". "), line.partition(": ")[2]}:
        # What follows a rule's first clause tends to be its reason, or what it rules out.
        for clause in filter(None, {sentence, *(sentence.split(mark)[0] for mark in ",;(\u2014")}):
            said = Statement(clause)
            yield Statement(f"never {clause}") if forbids and not said.denials else said
