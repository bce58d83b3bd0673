"""The calls under /api/. Each takes the workspace, then its arguments by name.

One that has a `revision` is refused unless the topic is at it. None opens a path.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable

from muse_memory import __version__, hosts
from muse_memory.admin import check, doctor, status
from muse_memory.admin import projects as other_projects
from muse_memory.arguments import checked_value
from muse_memory.errors import UsageError
from muse_memory.guards import manage as guard_list
from muse_memory.guards.guard import ABSOLUTE, OFF, ONCE
from muse_memory.guards.language import checked
from muse_memory.history import sessions, undo
from muse_memory.importers import import_notes
from muse_memory.importers.discover import discover
from muse_memory.learn import review
from muse_memory.learn.pending import described
from muse_memory.lifecycle.try_out import preview_call, preview_prompt
from muse_memory.recall import past_turns, typeahead
from muse_memory.search.entry import GUARD
from muse_memory.to_json import as_json
from muse_memory.topics import catalog, edit, links, manage, merge, save
from muse_memory.topics.share import share
from muse_memory.workspace.scopes import BROWSED, Workspace

Route = Callable[..., object]
MOST_TURNS = 50


def _require_one_of(name: str, value: str, choices: tuple[str, ...]) -> None:
    checked_value(name, {"type": "string", "enum": choices}, value)


def topics(ws: Workspace, state: str = "live") -> object:
    return {"topics": catalog.topics(ws, state)}


def search_sessions(ws: Workspace, query: str = "", since: str = "", until: str = "") -> object:
    found = past_turns.for_user(ws, query, since, until, limit=MOST_TURNS + 1)
    return {"turns": found[:MOST_TURNS], "has_more": len(found) > MOST_TURNS}


def search(ws: Workspace, query: str, state: str = "live") -> object:
    return {"matches": typeahead.matches(ws, query, state)}


def topic(ws: Workspace, ref: str, state: str = "live") -> object:
    shown, details = catalog.topic(ws, ref, state)
    guards = guard_list.listed_for(ws, details.ref) if shown.state == "live" else []
    return {**as_json(shown), **as_json(details), "guards": guards}


def graph(ws: Workspace) -> object:
    """The live topics and their links. A topic is `touched` when it is changed or recalled."""
    rows = {row.ref: row for row in catalog.topics(ws, "live") if row.kind != GUARD}
    nodes = [
        {"ref": r.ref, "scope": r.scope, "title": r.title, "touched": max(r.updated, r.last_used)}
        for r in rows.values()
    ]
    return {"nodes": nodes, "edges": [edge for edge in links.graph(ws) if set(edge) <= rows.keys()]}


def create(
    ws: Workspace,
    text: str = "",
    scope: str = "",
    name: str = "",
    title: str = "",
    description: str = "",
    kind: str = "",
    tags: list[str] | None = None,
    importance: int | None = None,
    expires: str = "",
    guard: list[str] | None = None,
) -> object:
    note = save.Note(text, name, kind, tags or (), importance, expires=expires, title=title)
    return catalog.create(ws, note._replace(description=description, guard=checked(guard)), scope)


def edit_topic(
    ws: Workspace,
    ref: str,
    revision: str,
    text: str | None = None,
    title: str | None = None,
    description: str | None = None,
    kind: str | None = None,
    tags: list[str] | None = None,
    importance: int | None = None,
    expires: str | None = None,
    guard: list[str] | None = None,
) -> object:
    """What is left out stays as it is, and what is empty is cleared."""
    fields: dict[str, object] = {"title": title, "description": description, "kind": kind}
    fields.update(tags=tags, importance=importance, expires=expires, guard=guard and checked(guard))
    changed = {key: value for key, value in fields.items() if value is not None}
    return edit.edit(ws, ref, edit.Edit(body=text, fields=changed), if_revision=revision)


def merge_texts(ws: Workspace, base: str, ours: str, theirs: str) -> object:
    text, replaced = merge.edited_together(base, ours, theirs)
    return {"text": text, "replaced": replaced}


def manage_topic(ws: Workspace, ref: str, revision: str, action: str) -> object:
    _require_one_of("action", action, (*manage.ACTIONS, "share"))
    if action == "share":
        return share(ws, [ref], if_revision=revision)
    return manage.act(ws, action, ref, if_revision=revision)


def history(ws: Workspace, ref: str) -> object:
    return undo.versions(ws, ref)


def diff(ws: Workspace, ref: str, old: int | None = None, new: int | None = None) -> object:
    return undo.diff(ws, ref, old, new)


def rename(ws: Workspace, ref: str, revision: str, name: str) -> object:
    return manage.rename(ws, ref, name, if_revision=revision)


def copy(ws: Workspace, ref: str, revision: str, to: str) -> object:
    return other_projects.copy(ws, ref, catalog.directory_of(to), if_revision=revision)


def change_diff(ws: Workspace, change: str) -> object:
    return {"diff": sessions.diff_of(ws, change)}


def revert(ws: Workspace, ref: str, revision: str, version: int) -> object:
    return undo.revert(ws, ref, version, if_revision=revision)


def undo_change(ws: Workspace, change: str) -> object:
    if not change:  # `undo` would take it for the last one, whoever made it
        raise UsageError("change is required")
    return undo.undo(ws, change)


def proposals(ws: Workspace) -> object:
    entries = review.undecided(ws)
    items = as_json(list(map(described, entries)))
    for item, entry in zip(items, entries):
        item["filed"] = entry.filed and entry.scope.ref(entry.filed)
        item["earlier"] = item["contradicts"] and review.contradicted(ws, item["id"])
    return {"proposals": items, "due": [p.text for p in review.waiting(ws) if p.is_due]}


def accept(
    ws: Workspace, id: str, text: str = "", scope: str = "", supersede: bool = True
) -> object:
    report = review.accept(ws, id, text, scope, supersede=supersede)
    return {**as_json(report), "summary": report.summary}


def reject(ws: Workspace, id: str) -> object:
    review.by_ids(ws, [id])  # refuses "all"
    return {"action": "rejected", "ids": review.reject(ws, [id])}


def overview(ws: Workspace) -> object:
    roots = {**catalog.roots(), ws.project.id: ws.project.root}
    names, projects = Counter(map(os.path.basename, roots.values())), []
    for key, root in roots.items():
        name = os.path.basename(root)
        is_unique = name and names[name] == 1
        projects.append({"id": key, "root": root, "name": name if is_unique else root})
    return {
        "version": __version__,
        "project": ws.project.id,
        "projects": sorted(projects, key=lambda project: project["name"].casefold()),
        "scopes": list(dict.fromkeys(scope.name for scope in ws.scopes(BROWSED))),
        "default_scope": ws.config["default_scope"],
        "waiting": sum(not proposal.is_due for proposal in review.waiting(ws)),
        "hosts": {host.name: host.label for host in hosts.every()},
    }


def activity(ws: Workspace) -> object:
    titles = {row.ref: row.title for row in catalog.topics(ws, "live")}
    found = sessions.recent(ws, status.DAYS)
    return {"status": status.status(ws), "sessions": found, "titles": titles}


def health(ws: Workspace) -> object:
    return {**as_json(doctor.report(ws)), "troubles": check.troubles(ws)}


def try_prompt(ws: Workspace, prompt: str, host: str = hosts.NAMES[0]) -> object:
    _require_one_of("host", host, hosts.NAMES)
    for index in ws.hook_indexes():
        index.refresh()  # here, because the dry run cannot keep them
    return preview_prompt(ws.project.start, host, prompt)


def try_call(
    ws: Workspace, command: str = "", file: str = "", text: str = "", host: str = hosts.NAMES[0]
) -> object:
    """What the host's hook says to a call, and the guards of any host that it goes against."""
    _require_one_of("host", host, hosts.NAMES)
    if "\0" in command + file:
        raise UsageError("a command or a file name cannot hold a null character")
    is_on = ws.config["enabled"] and ws.config["guards_enabled"]
    guards = guard_list.listed(ws, command, file, text)
    has_call = is_on and (command or file)
    reason = preview_call(ws.project.start, host, command, file, text) if has_call else ""
    return {"enabled": is_on, "guards": guards, "reason": reason}


def choose_guard(ws: Workspace, id: str, mode: str) -> object:
    _require_one_of("mode", mode, (ONCE, ABSOLUTE, OFF))
    return guard_list.choose(ws, id, mode)


def sources(ws: Workspace) -> object:
    return {"sources": discover(ws)}


def import_source(ws: Workspace, source: str, scope: str = "", signature: int = 0) -> object:
    return import_notes.import_discovered(ws, source, scope, if_signature=signature)


ROUTES: dict[tuple[str, str], Route] = {
    ("GET", "overview"): overview,
    ("GET", "topics"): topics,
    ("GET", "search"): search,
    ("GET", "past-turns"): search_sessions,
    ("GET", "topic"): topic,
    ("GET", "draft"): catalog.form_of,
    ("GET", "history"): history,
    ("GET", "diff"): diff,
    ("GET", "change"): change_diff,
    ("GET", "proposals"): proposals,
    ("GET", "graph"): graph,
    ("GET", "health"): health,
    ("GET", "activity"): activity,
    ("GET", "whereabouts"): catalog.whereabouts,
    ("GET", "sources"): sources,
    ("POST", "try"): try_prompt,  # a prompt may be too long for a URL
    ("POST", "try-call"): try_call,
    ("POST", "guard"): choose_guard,
    ("POST", "rename"): rename,
    ("POST", "topics"): create,
    ("POST", "edit"): edit_topic,
    ("POST", "merge"): merge_texts,
    ("POST", "manage"): manage_topic,
    ("POST", "copy"): copy,
    ("POST", "revert"): revert,
    ("POST", "undo"): undo_change,
    ("POST", "accept"): accept,
    ("POST", "reject"): reject,
    ("POST", "import"): import_source,
}
