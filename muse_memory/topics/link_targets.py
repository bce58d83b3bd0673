"""Which topic a link means, judged from cards alone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from muse_memory.config import GLOBAL
from muse_memory.search.entry import Card
from muse_memory.store.links import Link
from muse_memory.store.names import folded, folded_word, slug
from muse_memory.store.scope import Scope


class Node(NamedTuple):
    scope: Scope
    card: Card

    @property
    def ref(self) -> str:
        return self.scope.ref(self.card.path)

    @property
    def links(self) -> list[Link]:
        return [Link(*link) for link in self.card.links]


class Resolver:
    """By name, in the link's own scope and then in the others; failing that, by title or alias."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = list(nodes)
        self._folded = cache(folded)
        self._named: dict[tuple[str, str], list[Node]] = {}  # by scope, and each ending of a path
        self._titled: dict[tuple[str, str], list[Node]] = {}
        # What is nearest to the project answers first.
        scopes = sorted({node.scope for node in self.nodes}, key=lambda scope: scope.name)
        scopes.sort(key=lambda scope: (scope.name == GLOBAL, scope.shared))
        self._scope_names = list(dict.fromkeys(scope.name for scope in scopes))
        for node in self.nodes:
            parts = self._folded(node.card.name).split("/")
            for start in range(len(parts)):
                self._named.setdefault((node.scope.name, "/".join(parts[start:])), []).append(node)
            for title in {node.card.title, *node.card.aliases}:
                self._titled.setdefault((node.scope.name, folded_word(title)), []).append(node)

    def resolve(self, scope: Scope, name: str, link: Link) -> Node | None:
        """What this link means in the topic that has this name."""
        return self.by_name(scope, name, link) or self._by_title(scope, link)

    def by_name(self, scope: Scope, name: str, link: Link) -> Node | None:
        scope_names, target = self._reach(scope, link.target)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), target)).lstrip("/")
        if target.startswith(("./", "../", "/")):
            spellings = [] if beside.startswith("../") else [beside]
        else:
            spellings = [target, beside] if link.wiki else [beside, target]
        for scope_name in scope_names:
            for node in self._matches(scope_name, spellings, anywhere=target in spellings):
                return node
        return None

    def _matches(self, scope_name: str, spellings: list[str], *, anywhere: bool) -> Iterator[Node]:
        """Best first: as written, then in any case or spelling, then in any folder."""
        keys = [key for spelling in spellings for key in self._keys(spelling)]
        found = [node for key in keys for node in self._named.get((scope_name, key), ())]
        found.sort(key=lambda node: (node.card.archived, node.card.name.count("/"), node.card.name))
        for exact in (spelling.removesuffix(".md") + ".md" for spelling in spellings):
            yield from (node for node in found if node.card.name == exact)
        for key in keys:
            yield from (node for node in found if self._folded(node.card.name) == key)
        yield from found if anywhere else ()

    def _keys(self, spelling: str) -> list[str]:
        """The second is what `save --topic` makes of a name that is long, or not plain."""
        key = self._folded(spelling)
        if re.fullmatch("[a-z0-9/-]{1,60}", key):
            return [key]
        return [key, "/".join(map(slug, spelling.removesuffix(".md").split("/")))]

    def _by_title(self, scope: Scope, link: Link) -> Node | None:
        scope_names, target = self._reach(scope, link.target)
        for scope_name in scope_names if link.wiki else ():
            if found := self._titled.get((scope_name, folded_word(target))):
                return min(found, key=lambda node: (node.card.archived, node.card.name))
        return None

    def _reach(self, scope: Scope, target: str) -> tuple[list[str], str]:
        """A shared topic must mean the same to everyone, and a global one in every project."""
        prefix, slash, rest = target.partition("/")
        if slash and prefix in self._scope_names and (prefix == scope.name or not scope.shared):
            return [prefix], f"/{rest}" if "/" in rest else rest
        others = [] if scope.shared or scope.name == GLOBAL else self._scope_names
        return list(dict.fromkeys([scope.name, *others])), target
