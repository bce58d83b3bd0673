"""What each tool does: a function of the same name, from checked arguments to text."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from muse_memory.admin import doctor, projects, status
from muse_memory.config import PERSONAL
from muse_memory.errors import Remedy, UsageError
from muse_memory.guards.language import checked
from muse_memory.guards.manage import guards_notice, proof_of
from muse_memory.history import undo
from muse_memory.history.purge import purge
from muse_memory.importers.discover import discover
from muse_memory.importers.import_notes import import_discovered
from muse_memory.learn import agent_saves, review
from muse_memory.learn.backfill import backfill
from muse_memory.learn.pending import pending
from muse_memory.learn.reflection import answer, brief
from muse_memory.mcp_server.definitions import worded_for_agent
from muse_memory.recall import on_request, past_turns
from muse_memory.to_json import as_json
from muse_memory.topics import browse, decisions, edit, facts, manage, memory_bank, save, work_notes
from muse_memory.topics.results import Saved
from muse_memory.topics.share import share
from muse_memory.topics.sweep_schedule import cleanup
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace

SECONDS_FOR_TRANSCRIPTS = 30  # in one call, which a host may give a minute
LONGEST_TOPIC_SHOWN = 40_000
# A model that has read a work note may use the headings that it saw.
_ALIASES = {"next steps": "next", "checklist": "todo", "open questions": "question"}
_METADATA = ("tags", "importance", "expires", "pinned", "description", "paths")
_STILL_HELD = "only the user can accept those still held, by typing /approve with their ids"
_PROPOSAL_FIELDS = ("id", "scope", "origin", "expires", "contradicts", "text")
_SOURCE_FIELDS = ("id", "label", "notes", "imported", "followed", "path", "problem")


def _json(ws: Workspace, result: object) -> str:
    document = as_json(result, lambda remedy: worded_for_agent(remedy, ws.caller.host))
    return json.dumps(document, ensure_ascii=False)


def memory_recall(ws: Workspace, query: str, top_k: int = 0, scope: str = "", **more: Any) -> str:
    hits = on_request.recall(ws, query, top_k, ws.scopes(scope), **more)
    text = on_request.as_text(ws, hits)
    shown = [f"{hit.scope}/{hit.file}" for hit in hits if hit.line in text]
    if len(shown) < len(hits) or len(hits) == on_request.MOST_HITS:
        text += "\n(no more fit; for others, narrow the query)"
    elif len(hits) == (top_k or ws.config["recall_top_k"]):
        text += f"\n(the best {len(hits)}; a higher top_k gives any more)"
    if past := past_turns.for_agent(ws, query, more.get("since"), more.get("until")):
        text = f"{text}\n{past}" if hits else past
    return on_request.note_lookup(ws, shown, text)


def memory_save(
    ws: Workspace,
    scope: str = "",
    append: bool = False,
    find: str = "",
    sections: dict[str, Any] | None = None,
    if_revision: str = "",
    **note: Any,
) -> str:
    links: dict[str, Any] = {key: note.pop(key, "") for key in ("supersedes", "replaces")}
    guards = checked(note.get("guard"))
    is_about_metadata = note.get("topic") and not note["text"].strip() and len(note) > 2
    if sections or note.get("kind", "").lower() == "handoff":
        if find:
            raise UsageError("give find or sections, not both")
        result = _save_sections(ws, save.Note(**note), sections or {}, scope, if_revision, links)
    elif append or find or is_about_metadata:
        if any(links.values()) or note.pop("key", "") or (append and find):
            others = "each other, key, supersedes or replaces"
            raise UsageError(f"append and find go with topic, and not with {others}")
        edited = _edit(ws, scope, find, if_revision, note)
        return f"{edited}\n{proof_of(ws, guards)}".rstrip()
    else:
        result = agent_saves.save(ws, save.Note(**note), scope, if_revision=if_revision, **links)
    result = result._replace(read=result.read if ws.caller.wants_pointers else None)
    headline = f"{save.HEADLINES[result.action]} {result.file}"
    guarded = guards_notice(ws, result.file)
    lines = [f"{headline} ({guarded})" if guarded else headline, _json(ws, result)]
    return "\n".join([*lines, proof_of(ws, guards)]).rstrip()


def _save_sections(
    ws: Workspace,
    note: save.Note,
    given: dict[str, Any],
    scope: str,
    if_revision: str,
    links: dict[str, Any],
) -> Saved:
    """A decision, a work note, or parts of an existing topic."""
    texts, parts = {}, {"status": [note.text]} if note.text.strip() else {}
    for name, value in ((name, value) for name, value in given.items() if value is not None):
        items = value.split("\n") if isinstance(value, str) else value
        if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
            raise UsageError("each section must be a string or a list of strings")
        texts[name] = value if isinstance(value, str) else "\n".join(f"- {item}" for item in items)
        part = name.lower().replace("_", " ")
        part = _ALIASES.get(part, part if part == "status" else part.removesuffix("s"))
        parts.setdefault(part, []).extend(items)
    if note.key:
        raise UsageError("a fact has no sections; leave out key")
    kind = note.kind.lower()
    is_handoff = kind == "handoff" or refs.split_scope(note.topic)[1].startswith("handoff/")
    if not is_handoff and (kind == "decision" or (not note.topic and "rationale" in texts)):
        write = partial(agent_saves.save, replaces=links.pop("replaces"))
        return decisions.decide(
            ws, note, texts, scope, if_revision=if_revision, write=write, **links
        )
    unused = [name for name in _METADATA if getattr(note, name)] + [k for k in links if links[k]]
    if unused:
        raise UsageError(f"leave out {unused[0]}; it can be set in a call of its own")
    if is_handoff and scope not in ("", PERSONAL):
        raise UsageError(f"work notes are kept in {PERSONAL}; leave out scope")
    if is_handoff:
        return work_notes.update(ws, parts, note.topic, if_revision=if_revision)
    if not note.topic:
        raise UsageError("sections need kind decision or handoff, or the topic to rewrite")
    return edit.rewrite_sections(
        ws, note.topic, texts, scope, lead=note.text, if_revision=if_revision
    )


def _edit(ws: Workspace, scope: str, find: str, if_revision: str, fields: dict[str, Any]) -> str:
    """Beside a text, metadata only adds, as in any save: models fill in blanks without meaning it."""
    text, topic, added = fields.pop("text"), fields.pop("topic", ""), {}
    if not topic:
        raise UsageError("name the topic to change, as `topic`")
    if text.strip() or find:
        added = {key: fields.pop(key, []) for key in ("tags", "paths", "guard")}
        fields = {key: value for key, value in fields.items() if value}
    append = None if find or (fields and not added) else text
    wanted = edit.Edit(append=append, find=find or None, replace=text, fields=fields, added=added)
    result = edit.edit(ws, topic, wanted, scope, if_revision=if_revision)
    headline = f"{result.action.capitalize()} {result.ref}"
    excerpt = [browse.for_agent(result.excerpt)] if result.excerpt else []
    return "\n".join([headline, _json(ws, result._replace(excerpt=None)), *excerpt])


def memory_reflect(ws: Workspace, batch: str = "", changes: list[Any] | None = None) -> str:
    carrier = brief.the_agent(ws)
    if not batch and not changes:
        if carrier.has_earlier and ws.keeps_log:
            backfill(ws, seconds=SECONDS_FOR_TRANSCRIPTS)
        return brief.brief(ws, carrier).text
    if not batch or changes is None:
        raise UsageError("give batch and changes together; an empty list is an answer")
    return answer.apply(ws, carrier, batch, changes).text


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
        columns = {"From" if key == "origin" else key.title(): key for key in _PROPOSAL_FIELDS}
    elif show == "sources":
        rows, columns = discover(ws), {key.title(): key for key in _SOURCE_FIELDS}
    elif show == "facts":
        rows = browse.facts_among(browse.list_topics(ws, scope, tag, min_importance))
        columns = browse.FACT_COLUMNS
    else:
        rows, columns = browse.list_topics(ws, scope, tag, min_importance, show), browse.columns(ws)
    if not rows:
        return "(no topics)" if show in browse.SHELVES else f"(no {show})"
    more = f"\n\n({len(rows) - limit} more not shown; raise limit, or filter)"
    return browse.markdown_table(rows[:limit], columns) + (more if rows[limit:] else "")


def memory_stats(ws: Workspace) -> str:
    scopes = as_json(browse.stats(ws))
    for name, counts in scopes.items():
        del counts["bullets"]
        counts["health"] = doctor.scope_problems(ws, name) or "ok"
    siblings = projects.readable(ws)
    return _json(ws, {**scopes, "readable_projects": siblings} if siblings else scopes)


def memory_get(ws: Workspace, ref: str, history: bool = False, version: int = 0) -> str:
    if version:
        diff = undo.diff(ws, ref, new=version).diff or "(no line changed)"
        return browse.for_agent(_cut(diff, "the topic's history; see: muse-memory diff --help"))
    if history:
        return _json(ws, undo.versions(ws, ref))
    topic = browse.show(ws, ref)
    shown = topic._replace(text="", read=topic.read if ws.caller.wants_pointers else None)
    about = {key: value for key, value in as_json(shown).items() if value}
    text = browse.for_agent(_json(ws, about), _cut(topic.text.strip(), topic.path))
    return on_request.note_lookup(ws, [f"{topic.scope}/{topic.file}"], text)


def _cut(text: str, whole: str) -> str:
    shown = text[:LONGEST_TOPIC_SHOWN]
    return text if shown == text else f"{shown}\n(cut here; the rest is in {whole})"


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
    if action == "move" and not to:
        raise UsageError("move needs the scope, as `to`")
    if action == "share" and to:
        raise UsageError("only the user can share to a file, with: muse-memory share REF --to FILE")
    if action == "revert" and not version:
        raise UsageError("revert needs a version; memory_get with history=true lists them")
    ref = facts.ref_of(ws, ref, key or None)
    if action == "undo" and ref:  # it would reverse the last change, whichever topic that was to
        raise UsageError("undo takes a change, not a ref; for one topic use restore or revert")
    if action in ("approve", "reject") and not ids:
        raise UsageError(
            f'{action} needs ids, or ["all"]', 'memory_list with show="proposals" gives them'
        )
    on_topics: dict[str, Callable[..., object]] = {
        **{name: partial(manage.act, ws, name, ref) for name in manage.ACTIONS},
        "rename": partial(manage.rename, ws, ref, to),
        "move": partial(manage.move, ws, ref, to),
        "revert": partial(undo.revert, ws, ref, version),
        "share": partial(share, ws, [*filter(None, [ref]), *ids] or [""]),
    }
    if action in on_topics:
        return _json(ws, on_topics[action](if_revision=if_revision))
    if if_revision:
        raise UsageError(f"{action} is not about one topic; leave out if_revision")
    others: dict[str, Callable[[], object]] = {
        "approve": lambda: review.approve(ws, ids),
        "reject": lambda: {"action": "rejected", "ids": review.reject(ws, ids)},
        "consolidate": lambda: review.consolidate(ws),
        "bank": lambda: memory_bank.start(ws, ref.partition("/")[0]),
        "undo": lambda: undo.undo(ws, change),
        "import": lambda: _import(ws, ref),
    }
    result = as_json(others[action]())
    if action == "consolidate":
        result["cleanup"] = {name: done.work for name, done in cleanup(ws).items() if done.work}
    if action == "approve" and list(ids) == ["all"] and result["proposals_held"]:
        result["hint"] = Remedy("pending", lead=f"{_STILL_HELD}; see")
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


def memory_purge(ws: Workspace, ref: str, if_revision: str = "") -> str:
    return _json(ws, purge(ws, ref, if_revision=if_revision))
