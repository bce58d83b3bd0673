"""Recording the files and symbols that a topic names, and reporting those that are gone."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

from muse_memory.config import PERSONAL, SHARED
from muse_memory.search.entry import HANDOFF, MOST_ANCHORS
from muse_memory.store.project import Project
from muse_memory.store.scope import Scope
from muse_memory.workspace.checkout_files import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.topic import Topic

REASONS_IN_A_LINE = 2


class Freshness:
    """Reached as `ws.freshness`, which loads this module only for a topic that needs it."""

    def __init__(
        self, project: Project, scopes: list[Scope], deadline: float, *, in_hook: bool
    ) -> None:
        self._project, self._scopes, self._deadline = project, scopes, deadline
        self._tree = Tree(project.working_root, in_hook=in_hook)
        self._saving_tree = Tree(project.working_root, in_hook=False) if in_hook else self._tree

    def anchored(self, scope: Scope, topic: Topic) -> Topic:
        """The topic with a record of what it names that exists."""
        from muse_memory.redaction import redact
        from muse_memory.workspace.anchors import anchors_of

        earlier, project = topic.items("anchors"), topic.field("anchored_in")
        if topic.kind == HANDOFF or time.monotonic() > self._deadline:
            return topic  # work under way names files that it is about to move
        if earlier and not self._is_about_here(scope, project):
            return topic  # another project's record, which cannot be checked from this one
        text = redact("\n".join([topic.field("description"), topic.body]))
        anchors = anchors_of(text, self._saving_tree, self._project.start, earlier)
        wanted = "" if self._is_about_here(scope, "") or not anchors else self._project.id
        if (anchors, wanted) == (earlier, project):
            return topic
        return topic.with_fields(anchors=anchors, anchored_in=wanted)

    def gone(self, scope: Scope, anchors: Sequence[str], project: str) -> dict[str, str]:
        if scope.project and scope not in self._scopes and os.path.isdir(scope.project):
            return Tree(scope.project, in_hook=False).gone(anchors[:MOST_ANCHORS])
        is_checkable = self._is_about_here(scope, project)
        return self._tree.gone(anchors[:MOST_ANCHORS]) if is_checkable else {}

    def gone_from(self, scope: Scope, topic: Topic) -> dict[str, str]:
        return self.gone(scope, topic.items("anchors"), topic.field("anchored_in"))

    def in_brief(self, scope: Scope, anchors: Sequence[str], project: str) -> str:
        reasons = [reason[:150] for reason in self.gone(scope, anchors, project).values()]
        more = len(reasons) - REASONS_IN_A_LINE
        return "; ".join(reasons[:REASONS_IN_A_LINE] + ([f"and {more} more"] if more > 0 else []))

    def _is_about_here(self, scope: Scope, project: str) -> bool:
        """A scope that several projects see says which one a topic was saved in."""
        is_ours = scope.name in (PERSONAL, SHARED) and scope in self._scopes
        return is_ours or project == self._project.id
