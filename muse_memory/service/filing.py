"""Turning a proposal into a topic of its own, or into a reinforcement of one that says the same."""

from __future__ import annotations

import time
from collections import Counter
from typing import Any

from muse_memory.capture.queue import Proposal
from muse_memory.capture.similarity import Statement, similarity
from muse_memory.config import GLOBAL
from muse_memory.recall.terms import terms
from muse_memory.service.saving import Note, created, derived_path
from muse_memory.service.workspace import Workspace
from muse_memory.store import usage
from muse_memory.store.change import Change
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic


class Filing:
    """Plans into one Change, and keeps the count for the report."""

    def __init__(self, ws: Workspace, change: Change) -> None:
        self._ws, self._change = ws, change
        self._actions: Counter[str] = Counter()
        self._files: list[str] = []
        self._new: list[tuple[Scope, Topic]] = []
        for scope in ws.scopes:  # another session may have filed while we waited for the lock
            ws.index(scope).follow()

    def file_proposal(self, proposal: Proposal) -> None:
        note = Note(
            proposal.text,
            kind=proposal.kind,
            importance=proposal.importance,
            source=proposal.source,
        )
        self.file(proposal.scope, note)
        if not proposal.certain:  # so that undoing an approval puts the proposal back
            self._change.remove(proposal.scope, proposal.path)
        self._change.afterwards.append(proposal.settle)

    def file(self, scope: Scope, note: Note) -> None:
        if twin := self._twin(scope, note):
            scope, topic = twin
            self._reinforce(scope, topic, note)
        else:
            path = derived_path(self._change, scope, note.text, note.kind)
            topic = created(path, note).sealed()
            self._change.put(scope, path, topic)
            self._new.append((scope, topic))
        self._actions["duplicate" if twin else "created"] += 1
        self._files.append(scope.ref(topic.path))

    def report(self) -> dict[str, Any]:
        files = list(dict.fromkeys(self._files))
        return {"actions": dict(self._actions), "files": files, "candidates": len(self._files)}

    def _reinforce(self, scope: Scope, topic: Topic, note: Note) -> None:
        self._change.afterwards.append(lambda: usage.note(scope, [topic.path]))
        overheard = topic.automatic and topic.source != "prompt" and len(topic.statements()) == 1
        if overheard and note.source == "prompt":  # it now has the user's word behind it
            importance = max(topic.importance, note.importance or 0)
            vouched = topic.with_fields(source=note.source, kind=note.kind, importance=importance)
            self._change.put(scope, topic.path, vouched.touched())

    def _twin(self, scope: Scope, note: Note) -> tuple[Scope, Topic] | None:
        """A live topic that already says this, wherever the new one would have been seen."""
        statement, threshold = Statement(note.text), self._ws.config["dedupe_threshold"] or 1e-9
        known = list(self._new)
        for other in self._ws.scopes:
            # The user's own rule is kept even if a repository has it; an echo of that one is not.
            visible = note.source == "reply" if other.shared else scope.name != GLOBAL
            if other.name == scope.name or visible:
                known += [(other, topic) for topic in self._similar(other, note.text)]
        for other, topic in known:
            said = map(Statement, topic.statements()[:500])
            if any(similarity(statement, earlier) >= threshold for earlier in said):
                return other, topic
        return None

    def _similar(self, scope: Scope, text: str) -> list[Topic]:
        entries = self._ws.index(scope).candidates(list(dict.fromkeys(terms(text))), 5)
        cards = [e.card for e in entries if not (e.card.problem or e.card.is_expired(time.time()))]
        return [topic for card in cards if (topic := scope.read(card.path))]
