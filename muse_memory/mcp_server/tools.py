"""What each tool does: a function of the same name, from checked arguments to text."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

from muse_memory.admin import doctor, other_projects, status
from muse_memory.errors import Remedy, UsageError
from muse_memory.guards.manage import of_saved
from muse_memory.history import undo
from muse_memory.history.purge import purge
from muse_memory.importers.discover import discover
from muse_memory.importers.import_notes import import_discovered
from muse_memory.learn import agent_saves, review
from muse_memory.learn.pending import pending
from muse_memory.mcp_server import remedies
from muse_memory.mcp_server import sections as with_sections
from muse_memory.recall import on_request
from muse_memory.to_json import as_json
from muse_memory.topics import bank, browse, facts, manage, save, share, sweep
from muse_memory.topics.edit import edit
from muse_memory.topics.results import Saved
from muse_memory.workspace.scopes import Workspace

LONGEST_TOPIC_SHOWN = 40_000
_LEFT_BY_ALL = Remedy(
    "pending",
    lead="those still held contradict a topic or came from a tool, so the user has to name each by its id; see",
)
_PROPOSAL_COLUMNS = {
    "Id": "id",
    "Scope": "scope",
    "From": "origin",
    "Expires": "expires",
    "Contradicts": "contradicts",
    "Text": "text",
}
_SOURCE_COLUMNS = {
    name.capitalize(): name
    for name in ("id", "label", "notes", "imported", "followed", "path", "problem")
}


def _json(ws: Workspace, result: object) -> str:
    document = as_json(result, lambda remedy: remedies.for_agent(remedy, ws.caller.host))
    return json.dumps(document, ensure_ascii=False)


def memory_recall(ws: Workspace, query: str, top_k: int = 0, scope: str = "", **more: Any) -> str:
    hits = on_request.recall(ws, query, top_k, ws.scopes_named(scope), **more)
    text = on_request.as_text(ws, hits)
    return on_request.note_lookup(ws, [f"{h.scope}/{h.file}" for h in hits if h.line in text], text)


def memory_save(
    ws: Workspace,
    scope: str = "",
    supersedes: str = "",
    replaces: str = "",
    append: bool = False,
    find: str = "",
    sections: dict[str, Any] | None = None,
    if_revision: str = "",
    **note: Any,
) -> str:
    if sections or note.get("kind", "").lower() == "handoff":
        if find:
            raise UsageError("give find or sections, not both")
        links = {"supersedes": supersedes, "replaces": replaces}
        return _saved(
            ws, with_sections.save(ws, save.Note(**note), sections or {}, scope, links, if_revision)
        )
    is_about_metadata = note.get("topic") and not note["text"].strip() and len(note) > 2
    if append or find or is_about_metadata:
        if supersedes or replaces or note.pop("key", "") or (append and find):
            raise UsageError(
                "append and find go with topic, and not with each other, key, supersedes or replaces"
            )
        return _edit(ws, scope, find, if_revision, **note)
    result = agent_saves.save(
        ws,
        save.Note(**note),
        scope,
        supersedes=supersedes,
        replaces=replaces,
        if_revision=if_revision,
    )
    return _saved(ws, result)


def _saved(ws: Workspace, result: Saved) -> str:
    read = result.read if ws.caller.wants_pointers else None
    result = result._replace(read=read)
    headline = f"{save.HEADLINES[result.action]} {result.file}"
    guarded = of_saved(ws, result.file)
    return f"{headline}{f' ({guarded})' if guarded else ''}\n{_json(ws, result)}"


def _edit(
    ws: Workspace,
    scope: str,
    find: str,
    if_revision: str,
    text: str,
    topic: str = "",
    **fields: Any,
) -> str:
    """Beside a text, metadata only adds, as in any save: models fill in blanks without meaning it."""
    if not topic:
        raise UsageError("name the topic to change, as `topic`")
    added = {}
    if text.strip() or find:
        added = {key: fields.pop(key, []) for key in ("tags", "paths", "guard")}
        fields = {key: value for key, value in fields.items() if value}
    result = edit(
        ws,
        topic,
        scope or None,
        append=None if find or (fields and not added) else text,
        find=find or None,
        replace=text,
        fields=fields,
        added=added,
        if_revision=if_revision,
    )
    headline = f"{result.action.capitalize()} {result.scope}/{result.file}"
    excerpt, result = result.excerpt, result._replace(excerpt=None)
    return "\n".join(
        [headline, _json(ws, result), *([browse.for_agent(excerpt)] if excerpt else [])]
    )


def memory_list(
    ws: Workspace,
    show: str = "live",
    scope: str = "",
    tag: str = "",
    min_importance: int = 1,
    limit: int = 20,
) -> str:
    rows: Sequence[object]
    if show == "status":
        return status.as_text(status.status(ws))
    if show == "proposals":
        queues = pending(ws, 2000)
        rows = [item for name in queues if scope in ("", name) for item in queues[name].items]
        columns = _PROPOSAL_COLUMNS
    elif show == "sources":
        rows, columns = discover(ws), _SOURCE_COLUMNS
    elif show == "facts":
        rows = browse.facts_among(browse.list_topics(ws, scope, tag, min_importance))
        columns = browse.FACT_COLUMNS
    else:
        rows = browse.list_topics(ws, scope, tag, min_importance, show)
        columns = browse.columns(ws)
    if not rows:
        return f"(no {show})" if show in ("sources", "proposals", "facts") else "(no topics)"
    more = (
        f"\n\n({len(rows) - limit} more not shown; raise limit, or filter)"
        if len(rows) > limit
        else ""
    )
    return browse.markdown_table(rows[:limit], columns) + more


def memory_stats(ws: Workspace) -> str:
    scopes = as_json(browse.stats(ws))
    for name, counts in scopes.items():
        del counts["bullets"]
        counts["health"] = doctor.scope_problems(ws, name) or "ok"
    siblings = other_projects.readable(ws)
    return _json(ws, {**scopes, "readable_projects": siblings} if siblings else scopes)


def memory_get(ws: Workspace, ref: str, history: bool = False, version: int = 0) -> str:
    if version:
        diff = undo.diff(ws, ref, new=version).diff
        return browse.for_agent(diff[:LONGEST_TOPIC_SHOWN] or "(no line changed)")
    if history:
        return _json(ws, undo.versions(ws, ref))
    topic = browse.show(ws, ref)
    text = topic.text.strip()
    if len(text) > LONGEST_TOPIC_SHOWN:
        text = f"{text[:LONGEST_TOPIC_SHOWN]}\n(cut here; the rest is in {topic.path})"
    about = {
        key: value
        for key, value in as_json(topic._replace(text="")).items()
        if value and (ws.caller.wants_pointers or key != "read")
    }
    text = browse.for_agent(_json(ws, about), text)
    return on_request.note_lookup(ws, [f"{topic.scope}/{topic.file}"], text)


def memory_manage(
    ws: Workspace,
    action: str,
    ref: str = "",
    key: str = "",
    ids: Sequence[str] = (),
    to: str = "",
    version: int = 0,
    change: str = "",
    if_revision: str = "",
) -> str:
    if action == "rename" and not to:
        raise UsageError("rename needs the new name, as `to`")
    if action == "share" and to:
        raise UsageError("only the user can share to a file, with: muse-memory share REF --to FILE")
    if action == "revert" and not version:
        raise UsageError("revert needs a version; memory_get with history=true lists them")
    ref = facts.ref_of(ws, ref, key or None)
    if action == "undo" and ref:  # it would reverse the last change, whichever topic that was to
        raise UsageError("undo takes a change, not a ref; for one topic use restore or revert")
    if if_revision and action in ("import", "undo", "approve", "reject", "consolidate", "bank"):
        raise UsageError(f"{action} is not about one topic; leave out if_revision")
    if action in ("approve", "reject") and not ids:
        raise UsageError(
            f'{action} needs ids, or ["all"]; memory_list with show="proposals" gives them'
        )
    special: dict[str, Callable[[], object]] = {
        "approve": lambda: review.approve(ws, ids),
        "reject": lambda: {"action": "rejected", "ids": review.reject(ws, ids)},
        "consolidate": lambda: {**as_json(review.consolidate(ws)), "cleanup": _tidied(ws)},
        "bank": lambda: bank.start(ws, ref.partition("/")[0]),
        "revert": lambda: undo.revert(ws, ref, version, if_revision=if_revision),
        "undo": lambda: undo.undo(ws, change),
        "import": lambda: _import(ws, ref),
        "share": lambda: share.share(
            ws, [*filter(None, [ref]), *ids] or [""], if_revision=if_revision
        ),
        "rename": lambda: manage.rename(ws, ref, to, if_revision=if_revision),
    }
    if action not in special:
        return _json(ws, getattr(manage, action)(ws, ref, if_revision=if_revision))
    result = as_json(special[action]())
    if action == "approve" and list(ids) == ["all"] and result["proposals_held"]:
        result["hint"] = _LEFT_BY_ALL
    return _json(ws, result)


def _import(ws: Workspace, source_id: str) -> dict[str, object]:
    """By id, never by path. A vault's worth of names would fill the agent's context."""
    if not source_id:
        raise UsageError("import needs a source's id, as ref", Remedy("discover"))
    return {
        key: {"count": len(value), "first": value[:10]} if isinstance(value, list) else value
        for key, value in as_json(import_discovered(ws, source_id)).items()
        if value
    }


def _tidied(ws: Workspace) -> dict[str, dict[str, int]]:
    """Only what happened: most sweeps count nothing but zeros."""
    done = {
        name: {key: count for key, count in counts.items() if count and key != "scope"}
        for name, counts in sweep.cleanup(ws).items()
    }
    return {name: counts for name, counts in done.items() if counts}


def memory_purge(ws: Workspace, ref: str, if_revision: str = "") -> str:
    return _json(ws, purge(ws, ref, if_revision=if_revision))
