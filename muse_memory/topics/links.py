"""Links between topics: following them, keeping them through a rename, finding the broken ones."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from muse_memory.search.entry import Card
from muse_memory.store import history
from muse_memory.store.change import Change, Name
from muse_memory.store.links import Link, links_in
from muse_memory.store.scope import Scope, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.store.topic_faults import Fault, line_at
from muse_memory.topics.link_targets import Node, Resolver
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace

MOST_BROKEN = 20  # reported for one topic


class Graph(NamedTuple):
    nodes: list[str]
    edges: list[list[str]]
    broken: list[list[str]]


def _resolver(ws: Workspace, *also: Scope) -> Resolver:
    return Resolver(
        Node(scope, card)
        for scope in dict.fromkeys([*ws.all_scopes, *also])
        for archived in (False, True)
        for card in ws.index(scope).cards(archived=archived)
    )


def _is_broken(ws: Workspace, scope: Scope, name: str, link: Link) -> bool:
    """Whether a link that finds no topic was meant to. Markdown may link to the project's files."""
    if link.wiki or not link.sure:
        return link.sure
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), link.target))
    if beside.startswith(("../", "/")):
        return False
    places = (os.path.join(scope.directory, beside), os.path.join(ws.root, link.target))
    return not any(map(os.path.lexists, places))


def graph(ws: Workspace) -> Graph:
    """The live topics and those that they link to, with every link. It opens no topic."""
    resolver = _resolver(ws)
    nodes = {n.ref: n for n in resolver.nodes if n.scope in ws.scopes and not n.card.archived}
    edges, broken = {}, []
    for node in list(nodes.values()):
        for link in node.links:
            if found := resolver.resolve(node.scope, node.card.name, link):
                nodes.setdefault(found.ref, found)
                if found is not node:
                    edges[node.ref, found.ref] = [node.ref, found.ref]
            elif _is_broken(ws, node.scope, node.card.name, link):
                broken.append([node.ref, link.target])
    return Graph(sorted(nodes), sorted(edges.values()), sorted(broken))


def resolved(ws: Workspace, ref: str, text: str) -> list[tuple[Link, str]]:
    """Each link in a text that belongs to this topic, with the topic that it means, or ""."""
    scope, path = refs.find(ws, ref, None, refs.ANYWHERE, to_read=True)
    resolver, name = _resolver(ws, scope), split_shelf(path)[1]
    found = ((link, resolver.resolve(scope, name, link)) for link in links_in(text))
    return [(link, node.ref if node else "") for link, node in found]


def of_topic(ws: Workspace, scope: Scope, path: str, text: str) -> tuple[list[str], ...]:
    """Its links, its backlinks and its broken links."""
    resolver, name = _resolver(ws, scope), split_shelf(path)[1]
    links, broken = [], []
    for link in links_in(text):
        if found := resolver.resolve(scope, name, link):
            links += [found.ref] if found.ref != scope.ref(path) else []
        elif _is_broken(ws, scope, name, link):
            broken.append(link.target)
    backlinks = {
        node.ref
        for node in resolver.nodes
        if not node.card.archived and node.scope in (scope, *ws.scopes)
        for link in node.links
        if (found := resolver.resolve(node.scope, node.card.name, link))
        and (found.scope, found.card.path) == (scope, path)
        and found is not node
    }
    return list(dict.fromkeys(links)), sorted(backlinks), list(dict.fromkeys(broken))


def broken(ws: Workspace) -> Iterator[tuple[Scope, str, Fault]]:
    resolver = _resolver(ws)

    def failing(node: Node, links: list[Link]) -> list[Link]:
        place = (node.scope, node.card.name)
        return [x for x in links if not resolver.resolve(*place, x) and _is_broken(ws, *place, x)]

    for node in sorted(resolver.nodes, key=lambda node: node.ref):
        scope, card = node
        is_checked = scope in ws.every_scope and not card.archived
        if is_checked and failing(node, node.links) and (topic := scope.read(card.path)):
            for link in failing(node, links_in(topic.text))[:MOST_BROKEN]:
                detail = f"it links to {link.target!r}, which is no {'shared ' * scope.shared}topic"
                remedy = f"correct the link, or {'share' if scope.shared else 'save'} that topic"
                yield scope, card.path, (line_at(topic.text, link.start), detail, remedy)


def follow(
    ws: Workspace, change: Change, moves: dict[Name, Name], **altered: str
) -> tuple[list[str], list[str]]:
    """Rewrite links so that each means what it did before the Change moved or copied these topics.

    That includes their own relative links, and those that a new name would capture.
    `altered` is what else has changed on their cards.
    Returns the topics that were rewritten, and the links that no spelling can keep.
    """
    for other in ws.all_scopes:  # another process may have saved while we waited for the lock
        ws.index(other).refresh()
    before = _resolver(ws)
    moved = {
        node: Node(new[0], Card({**vars(node.card), "path": new[1], "name": new[1], **altered}))
        for node in before.nodes
        if (new := moves.get((node.scope, node.card.path)))
    }
    renamed = [node for node in moved if moved[node].ref != node.ref]
    copied = [node for node in renamed if change.exists(node.scope, node.card.path)]
    after = Resolver([*(moved.get(node, node) for node in before.nodes), *copied])
    lost = set()

    def corrected(source: Node, link: Link) -> str:
        was, now = ((node.scope, node.card.name) for node in (source, moved.get(source, source)))
        meant = before.resolve(*was, link)
        if meant is None or (meant in copied and source not in moved):
            return ""
        # We would still find it from another folder, but other readers of Markdown would not.
        is_displaced = not link.wiki and posixpath.dirname(was[1]) != posixpath.dirname(now[1])
        is_renamed = before.by_name(*was, link) in renamed
        target = moved.get(meant, meant)
        if not (is_renamed or is_displaced) and after.resolve(*now, link) == target:
            return ""
        if now[0].shared and not target.scope.shared:
            lost.add(f"{moved.get(source, source).ref} to {target.ref}")
            return ""
        return _spelled(after, moved.get(source, source), link, target)

    rewritten = []
    for node in before.nodes:
        place = (moved.get(node, node).scope, moved.get(node, node).card.path)
        is_affected = any(corrected(node, link) for link in node.links)
        if is_affected and _relink(change, place, partial(corrected, node)):
            rewritten.append(place[0].ref(place[1]))
    return sorted(rewritten), sorted(lost)


def follow_title(ws: Workspace, change: Change, place: Name, old: Topic) -> list[str]:
    """Keep the links that name a topic by the title that it had. Returns the topics rewritten."""
    new = change.read(*place)
    if not new or new.title == old.title:
        return []
    change.annotate = None  # no one has checked the other topics against the code
    return follow(ws, change, {place: place}, title=new.title)[0]


def revive(ws: Workspace, change: Change, place: Name) -> list[str]:
    """Point an earlier text's links at where their topics are now. Returns those that stay dead."""
    (scope, path), now, topic = place, _resolver(ws), change.read(*place)
    links = links_in(topic.text) if topic else []
    dead = [x for x in links if not now.resolve(scope, path, x) and _is_broken(ws, scope, path, x)]
    former = _formerly(ws, now) if dead else {}
    then, spellings = Resolver(former), {}
    for link in dead:
        found = then.resolve(scope, path, link)
        if found and (former[found].scope.shared or not scope.shared):
            source = Node(scope, Card({"path": path, "name": path}))
            spellings[link] = _spelled(now, source, link, former[found])
    _relink(change, place, lambda link: spellings.get(link, ""))
    return [f"{scope.ref(path)} to {link.target}" for link in dead if link not in spellings]


def moved_to(ws: Workspace, ref: str) -> str:
    """The topic that once had this REF, or ""."""
    return next(
        (now.ref for was, now in _formerly(ws, _resolver(ws)).items() if was.ref == ref), ""
    )


def _formerly(ws: Workspace, resolver: Resolver) -> dict[Node, Node]:
    """Each place and title that history has for a topic, with that topic."""
    scopes, found = {scope.key: scope for scope in ws.all_scopes}, {}
    for node in resolver.nodes:
        for version in history.versions(node.scope, node.card.name):
            name = version["name"]
            title = Topic(name, history.content_of(version)).title
            card = Card({**vars(node.card), "path": name, "name": name, "title": title})
            found[Node(scopes.get(str(version.get("scope")), node.scope), card)] = node
    return found


def _relink(change: Change, place: Name, spelling: Callable[[Link], str]) -> bool:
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


def _spelled(resolver: Resolver, source: Node, link: Link, target: Node) -> str:
    """The plainest way to name the target, in the link's own style."""
    name = target.card.name
    ending = ".md" if link.target.lower().endswith(".md") else ""
    relative = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{source.card.name}"))
    if link.target.startswith("./") and not relative.startswith("../"):
        relative = f"./{relative}"
    plainest = relative if target.scope is source.scope and not link.wiki else name
    if link.target.startswith(f"{target.scope.name}/"):
        plainest = target.ref
    found = resolver.resolve(source.scope, source.card.name, link._replace(target=plainest))
    spelling = (plainest if found == target else target.ref).removesuffix(".md") + ending
    return spelling if link.wiki else quote(spelling)
