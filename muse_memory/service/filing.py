"""Turning a proposal into a topic of its own, or into a reinforcement of one that says the same."""

from __future__ import annotations

from collections import Counter
from typing import Any

from muse_memory.capture.queue import Proposal
from muse_memory.capture.similarity import Statement, similarity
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
        if twin := self._twin(scope, note.text):
            scope, path = twin
            self._change.afterwards.append(lambda: usage.note(scope, [path]))
        else:
            path = derived_path(self._change, scope, note.text, note.kind)
            topic = created(path, note).sealed()
            self._change.put(scope, path, topic)
            self._new.append((scope, topic))
        self._actions["duplicate" if twin else "created"] += 1
        self._files.append(scope.ref(path))

    def report(self) -> dict[str, Any]:
        files = list(dict.fromkeys(self._files))
        return {"actions": dict(self._actions), "files": files, "candidates": len(self._files)}

    def _twin(self, scope: Scope, text: str) -> tuple[Scope, str] | None:
        """A live topic that already says this, wherever the new one would have been seen."""
        statement, threshold = Statement(text), self._ws.config["dedupe_threshold"] or 1e-9
        known = list(self._new)
        for other in self._ws.scopes:
            if other.name == scope.name or (scope.name != "global" and not other.shared):
                entries = self._ws.index(other).candidates(list(dict.fromkeys(terms(text))), 5)
                topics = (other.read(entry.card.path) for entry in entries)
                known += [(other, topic) for topic in topics if topic]
        for other, topic in known:
            if any(
                similarity(statement, Statement(said)) >= threshold
                for said in topic.statements()[:500]
            ):
                return other, topic.path
        return None
