"""Links between topics: what each means, which are broken, and keeping them through a rename."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote

from muse_memory.config import FOLDER, GLOBAL, SHARED
from muse_memory.search.entry import Card
from muse_memory.search.topic_entry import read_entry
from muse_memory.store import versions
from muse_memory.store.change import Change, ScopedPath
from muse_memory.store.links import Link, links_in
from muse_memory.store.names import earlier_paths, folded, folded_word, is_named_for, slug
from muse_memory.store.scope import TRASH, Scope, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.store.topic_faults import Fault, line_at
from muse_memory.workspace.scopes import BROWSED, ELSEWHERE, KNOWN, Workspace

MOST_BROKEN = 20  # reported for one topic


class Node(NamedTuple):
    """A topic as the index has it, so that following a link opens no file."""

    scope: Scope
    card: Card

    @property
    def ref(self) -> str:
        return self.scope.ref(self.card.path)

    @property
    def place(self) -> ScopedPath:
        return self.scope, self.card.path

    @property
    def links(self) -> list[Link]:
        return [Link(*link) for link in self.card.links]


def _node(scope: Scope, path: str, like: Node | None = None, /, **fields: str) -> Node:
    known = vars(like.card) if like else {}
    return Node(scope, Card({**known, **fields, "path": path, "name": split_shelf(path)[1]}))


class Resolver:
    """By name, in the link's own scope and then in the others; failing that, by title or alias."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = list(nodes)
        self._folded = cache(folded)
        self._named: dict[tuple[str, str], list[Node]] = {}  # by scope, and each ending of a path
        self._titled: dict[tuple[str, str], list[Node]] = {}
        # What is nearest to the project answers first.
        names = {node.scope.name for node in self.nodes}
        self._scope_names = sorted(names, key=lambda name: (name == GLOBAL, name == SHARED, name))
        for node in self.nodes:
            parts = self._folded(node.card.name).split("/")
            for start in range(len(parts)):
                self._named.setdefault((node.scope.name, "/".join(parts[start:])), []).append(node)
            for title in {node.card.title, *node.card.aliases}:
                self._titled.setdefault((node.scope.name, folded_word(title)), []).append(node)

    def resolve(self, source: Node, link: Link) -> Node | None:
        """What this link means in that topic."""
        return self.by_name(source, link) or self._by_title(source.scope, link)

    def edges(self, scopes: list[Scope]) -> Iterator[tuple[Node, Node]]:
        """Each live topic of these scopes, with each other topic that it links to."""
        for node in self.nodes:
            if node.scope in scopes and not node.card.archived:
                found = (self.resolve(node, link) for link in node.links)
                yield from ((node, target) for target in found if target and target is not node)

    def spelling(self, source: Node, link: Link, target: Node) -> str:
        """The plainest way to name the target, in the link's own style."""
        name = target.card.name
        ending = ".md" if link.target.lower().endswith(".md") else ""
        relative = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{source.card.name}"))
        if link.target.startswith("./") and not relative.startswith("../"):
            relative = f"./{relative}"
        plainest = relative if target.scope is source.scope and not link.wiki else name
        if link.target.startswith(f"{target.scope.name}/"):
            plainest = target.ref
        found = self.resolve(source, link._replace(target=plainest))
        spelling = (plainest if found == target else target.ref).removesuffix(".md") + ending
        return spelling if link.wiki else quote(spelling)

    def by_name(self, source: Node, link: Link) -> Node | None:
        scope_names, target = self._reach(source.scope, link.target)
        beside = _beside(source, target).lstrip("/")
        if target.startswith(("./", "../", "/")):
            spellings = [] if beside.startswith("../") else [beside]
        else:
            spellings = [target, beside] if link.wiki else [beside, target]
        matches = (self._matches(n, spellings, anywhere=target in spellings) for n in scope_names)
        return next(chain(chain.from_iterable(matches), self._earlier(scope_names, target)), None)

    def _earlier(self, scope_names: list[str], target: str) -> Iterator[Node]:
        """What an earlier release saved under this name."""
        for path in earlier_paths(target):
            for scope_name in scope_names:
                for node in self._named.get((scope_name, path.removesuffix(".md")), ()):
                    if node.card.name == path and not is_named_for(path, node.card.title):
                        yield node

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


def _resolver(ws: Workspace, *also: Scope) -> Resolver:
    return Resolver(_nodes(ws, list(dict.fromkeys([*ws.scopes(KNOWN), *also]))))


def _nodes(ws: Workspace, scopes: list[Scope]) -> Iterator[Node]:
    for scope in scopes:
        for archived in (False, True):
            yield from (Node(scope, card) for card in ws.index(scope).cards(archived=archived))


def _broken_among(ws: Workspace, resolver: Resolver, source: Node, links: list[Link]) -> list[Link]:
    """Those that find no topic, and were meant to. Markdown may also link to the project's files."""

    def is_to_a_file(link: Link) -> bool:
        beside = _beside(source, link.target)
        places = (os.path.join(source.scope.directory, beside), os.path.join(ws.root, link.target))
        return beside.startswith(("../", "/")) or any(map(os.path.lexists, places))

    dead = (link for link in links if link.sure and not resolver.resolve(source, link))
    return [link for link in dead if link.wiki or not is_to_a_file(link)]


def _beside(source: Node, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source.card.name), target))


def graph(ws: Workspace) -> list[list[str]]:
    """Each live topic's REF, with that of each topic that it links to."""
    edges = {(source.ref, target.ref) for source, target in _resolver(ws).edges(ws.scopes())}
    return sorted(map(list, edges))


class Links(NamedTuple):
    links: dict[str, str]  # these two have a title for each REF
    backlinks: dict[str, str]
    broken: list[str]
    targets: dict[str, str]  # a REF for each `[[name]]` or Markdown target; "" if it is broken


def of_topic(ws: Workspace, scope: Scope, path: str, text: str) -> Links:
    resolver, source, written = _resolver(ws, scope), _node(scope, path), links_in(text)
    found = {link: node for link in written if (node := resolver.resolve(source, link))}
    dead = _broken_among(ws, resolver, source, written)
    edges = resolver.edges([scope, *ws.scopes()])
    targets = {**dict.fromkeys(dead, ""), **{link: node.ref for link, node in found.items()}}
    return Links(
        {node.ref: node.card.title for node in found.values() if node.ref != source.ref},
        dict(sorted((n.ref, n.card.title) for n, target in edges if target.place == source.place)),
        list(dict.fromkeys(link.target for link in dead)),
        {f"[[{x.target}]]" if x.wiki else x.target: ref for x, ref in targets.items()},
    )


def broken(ws: Workspace) -> Iterator[tuple[Scope, str, Fault]]:
    resolver = _resolver(ws)
    for node in sorted(resolver.nodes, key=lambda node: node.ref):
        scope, card = node
        is_checked = scope in ws.scopes(BROWSED) and not card.archived
        is_faulty = is_checked and _broken_among(ws, resolver, node, node.links)
        if is_faulty and (topic := scope.read(card.path)):
            dead = _broken_among(ws, resolver, node, links_in(topic.text))
            for number, link in enumerate(dead[:MOST_BROKEN], 1):
                wanted = "shared topic" if scope.shared else "topic"
                detail = f"it links to {link.target!r}, which is no {wanted}"
                remedy = f"correct the link, or {'share' if scope.shared else 'save'} that topic"
                if number == MOST_BROKEN < len(dead):
                    remedy += f"; for {len(dead) - number} more, see: muse-memory show {node.ref}"
                yield scope, card.path, (line_at(topic.text, link.start), detail, remedy)


def follow(
    ws: Workspace, change: Change, moves: dict[ScopedPath, ScopedPath], **altered: str
) -> tuple[list[str], list[str]]:
    """Rewrite links so that each means what it did before the Change moved or copied these topics.

    That includes their own relative links, and those that a new name would capture.
    `altered` is what else has changed on their cards.
    Returns the topics that were rewritten, and the links that no spelling can keep.
    """
    ours = ws.scopes(KNOWN)
    rewritten, lost = _follow_among(ws, change, ours, ours, moves, altered)
    # Other projects link to what they too can see.
    wider = [scope for scope in ours if scope.name in (GLOBAL, FOLDER)]
    for other in ws.scopes(ELSEWHERE) if any(scope in wider for scope, _ in moves) else ():
        is_seen = {old: new for old, new in moves.items() if old[0] in wider and new[0] in wider}
        _follow_among(ws, change, [other, *wider], [other], is_seen, altered)
    return rewritten, lost


def make_way(ws: Workspace, change: Change, scope: Scope, name: str) -> None:
    """A new topic takes the name. Links to a shelved one that had it go on meaning that one."""
    if displaced := change.make_way(scope, name):
        annotate, change.annotate = change.annotate, None
        follow(ws, change, displaced)
        change.annotate = annotate


def _follow_among(
    ws: Workspace,
    change: Change,
    seen: list[Scope],
    rewritable: list[Scope],
    moves: dict[ScopedPath, ScopedPath],
    altered: dict[str, str],
) -> tuple[list[str], list[str]]:
    for scope in seen:  # another process may have saved while we waited for the lock
        ws.index(scope).refresh()
    trashed = [Node(s, read_entry(s, path, 0).card) for s, path in moves if path.startswith(TRASH)]
    before = Resolver([*_nodes(ws, seen), *trashed])
    moved = {n: _node(*moves[n.place], n, **altered) for n in before.nodes if n.place in moves}
    renamed = [node for node in moved if moved[node].ref != node.ref]
    taken = set(moves.values())
    copied = [node for node in renamed if change.exists(*node.place) and node.place not in taken]
    after = Resolver([*(moved.get(node, node) for node in before.nodes), *copied])
    lost = set()

    def corrected(was: Node, link: Link) -> str:
        meant = before.resolve(was, link)
        if meant is None or (meant in copied and was not in moved):
            return ""
        now, target = moved.get(was, was), moved.get(meant, meant)
        # We would still find it from another folder, but other readers of Markdown would not.
        is_displaced = not link.wiki and _beside(was, "") != _beside(now, "")
        is_renamed = before.by_name(was, link) in renamed
        if not (is_renamed or is_displaced) and after.resolve(now, link) == target:
            return ""
        if now.scope.shared and not target.scope.shared:
            lost.add(f"{now.ref} to {target.ref}")
            return ""
        return after.spelling(now, link, target)

    rewritten = [
        moved.get(node, node).ref
        for node in before.nodes
        if node.scope in rewritable and any(corrected(node, link) for link in node.links)
        if _relink(change, moved.get(node, node).place, partial(corrected, node))
    ]
    return sorted(rewritten), sorted(lost)


def follow_title(ws: Workspace, change: Change, place: ScopedPath, old: Topic) -> list[str]:
    """Keep the links that name a topic by the title that it had. Returns the topics rewritten."""
    new = change.read(*place)
    if not new or new.title == old.title:
        return []
    change.annotate = None  # no one has checked the other topics against the code
    return follow(ws, change, {place: place}, title=new.title)[0]


def follow_copy(
    ws: Workspace, other: Workspace, change: Change, old: ScopedPath, new: ScopedPath
) -> list[str]:
    """Keep the links of a copy in another project. Returns those that lead nowhere there."""
    was, now, topic = _node(*old), _node(*new), change.read(*new)
    here, there = _resolver(ws), _resolver(other)
    seen = {(node.scope.key, node.card.path): node for node in there.nodes}
    spellings, lost = {}, []
    for link in links_in(topic.text) if topic else ():
        meant, found = here.resolve(was, link), there.resolve(now, link)
        if not meant or meant.place == old:
            continue
        if (same := seen.get((meant.scope.key, meant.card.path))) and same != found:
            spellings[link] = there.spelling(now, link, same)
        elif not found:
            lost.append(f"{now.ref} to {meant.ref}")
    _relink(change, new, lambda link: spellings.get(link, ""))
    return list(dict.fromkeys(lost))


def repair_old_links(ws: Workspace, change: Change, place: ScopedPath) -> list[str]:
    """Point an earlier text's links at where their topics are now. Returns those that stay dead."""
    source, now, topic = _node(*place), _resolver(ws), change.read(*place)
    dead = _broken_among(ws, now, source, links_in(topic.text) if topic else [])
    former = _former_places(ws, now) if dead else {}
    then, spellings = Resolver(former), {}
    for link in dead:
        found = then.resolve(source, link)
        if found and (former[found].scope.shared or not source.scope.shared):
            spellings[link] = now.spelling(source, link, former[found])
    _relink(change, place, lambda link: spellings.get(link, ""))
    return [f"{source.ref} to {link.target}" for link in dead if link not in spellings]


def moved_to(ws: Workspace, ref: str) -> str:
    """The topic that once had this REF, or ""."""
    former = _former_places(ws, _resolver(ws))
    return next((now.ref for was, now in former.items() if was.ref == ref), "")


def _former_places(ws: Workspace, resolver: Resolver) -> dict[Node, Node]:
    """Each place and title that history has for a topic, with that topic."""
    scopes, found = {scope.key: scope for scope in ws.scopes(KNOWN)}, {}
    for node in resolver.nodes:
        for version in versions.of(node.scope.key, node.card.name):
            scope, name = scopes.get(version.scope, node.scope), version.name
            title = Topic(name, version.data).title
            found[_node(scope, name, node, title=title)] = node
    return found


def _relink(change: Change, place: ScopedPath, spelling: Callable[[Link], str]) -> bool:
    """Returns whether any link changed. One whose `spelling` is empty stays."""
    if not (topic := change.read(*place)):
        return False
    pieces, done = [], 0
    for link in links_in(topic.text):
        if link.start >= done and (name := spelling(link)):
            pieces += [topic.text[done : link.start], name]
            done = link.end
    relinked = topic.with_text("".join(pieces) + topic.text[done:])
    if relinked.text != topic.text:
        is_sealed = topic.automatic and topic.field("captured")
        change.put(*place, relinked.sealed() if is_sealed else relinked)
    return relinked.text != topic.text
