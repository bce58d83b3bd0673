"""The eight tools, as the model sees them. Together they stay under 7,500 characters."""

from __future__ import annotations

from typing import Any

from muse_memory.config import SCOPE_NAMES
from muse_memory.errors import Remedy
from muse_memory.guards.language import FORMS
from muse_memory.hosts.slash_commands import prefix

# Codex shows the model only these two at first, and cuts them at 250 characters.
_WHEN_TO_READ = (
    "Memory that lasts between sessions. Call memory_recall before you assume a convention or "
    "repeat an investigation. Notes may be out of date: check them against the code."
)
_WHEN_TO_SAVE = "Call memory_save when the user states a lasting rule, decision or preference."


def _text(description: str = "") -> dict[str, Any]:
    return {"type": "string", "description": description} if description else {"type": "string"}


def _one_of(*values: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(values)}


def _number(lowest: int, highest: int) -> dict[str, Any]:
    return {"type": "integer", "minimum": lowest, "maximum": highest}


_FLAG = {"type": "boolean"}
_TEXTS = {"type": "array", "items": _text()}
_SCOPE = _text(f"{', '.join(SCOPE_NAMES)}, folder, or agent:NAME for a subagent's notebook")
_PROJECT = _text("Read a sibling project")
_REF = _text("SCOPE/file.md")
_GUARDS = {"dry_run": _FLAG, "if_revision": _text()}

_READS = {"readOnlyHint": True, "openWorldHint": False}
# In the protocol, a tool that is not destructive only adds. A save can overwrite, if reversibly.
_DESTROYS = {"destructiveHint": True, "openWorldHint": False}
# Without this, Claude Code has to search for the tool before it can answer a request.
_UP_FRONT = {"anthropic/alwaysLoad": True}


def _tool(
    name: str, about: str, hints: dict[str, bool], needs: str = "", /, **properties: Any
) -> dict[str, Any]:
    required = {"required": [needs]} if needs else {}
    schema = {"type": "object", "properties": properties, **required}
    tool = {"name": name, "description": about, "inputSchema": schema, "annotations": hints}
    return {**tool, "_meta": _UP_FRONT} if name in ("memory_save", "memory_reflect") else tool


TOOLS = [
    _tool(
        "memory_recall",
        "Search saved rules, decisions, fixes and facts, and past sessions. Best match first.",
        _READS,
        "query",
        query=_text(),
        top_k=_number(1, 20),
        include_archive=_FLAG,
        since=_text("YYYY-MM-DD"),
        until=_text("YYYY-MM-DD"),
        scope=_text(),
        project=_PROJECT,
    ),
    _tool(
        "memory_save",
        "Save one lasting statement that stands alone and gives its reason. Secrets are redacted. "
        "The default scope is private to this project; project-shared gets committed.",
        _DESTROYS,
        "text",
        text=_text(),
        topic=_text('Adds to this topic if it exists. With text "", sets or clears its metadata'),
        append={**_FLAG, "description": "Fail unless topic exists"},
        find=_text("The one passage of topic that text replaces"),
        key=_text("Sets or replaces a fact that every session is told"),
        title=_text("Short"),
        description=_text("When to recall it, in the words someone would ask in"),
        paths={**_TEXTS, "description": "Globs of the files it is about"},
        guard={**_TEXTS, "description": FORMS},
        pinned=_FLAG,
        scope=_SCOPE,
        kind=_text("rule, preference (both open every session), decision, fix, fact, handoff"),
        sections={
            "type": "object",
            "description": "decision: context, rationale, outcome. handoff (this branch's work "
            "note; text is its status): next, todo, done, decision, assumption, question, drop. "
            "Else headings of topic to rewrite",
        },
        importance=_number(1, 5),
        tags=_TEXTS,
        expires=_text("YYYY-MM-DD"),
        supersedes=_text("Outdated topic to archive"),
        replaces=_text("Id of the proposal that this rewords"),
        **_GUARDS,
    ),
    _tool(
        "memory_reflect",
        "Learn from recent turns, when a hook or the user asks. With no arguments it returns a brief, "
        "which says how to answer with batch and changes.",
        _DESTROYS,
        batch=_text("From the brief"),
        changes={
            "type": "array",
            "description": "May be empty",
            "items": {
                "type": "object",
                "properties": {
                    "because": _text("A few words copied from the brief's turns"),
                    **{name: _text() for name in ("text", "kind", "title", "description", "scope")},
                    **dict.fromkeys(("keywords", "paths"), _TEXTS),
                    "guard": {**_TEXTS, "description": "As memory_save's"},
                    "topic": _text("The note to rewrite, or the rule to guard"),
                    "archive": _text("The note to retire"),
                },
            },
        },
    ),
    _tool(
        "memory_list",
        "List topics, or proposals awaiting review, or sources (other tools' memory).",
        _READS,
        show=_one_of("live", "archived", "trash", "facts", "proposals", "sources", "status"),
        scope=_text(),
        project=_text(),
        tag=_text(),
        min_importance=_number(1, 5),
        limit=_number(1, 48),
    ),
    _tool("memory_stats", "Counts for each scope, and any health problems.", _READS),
    _tool(
        "memory_get",
        "Read a whole topic, with its revision.",
        _READS,
        "ref",
        ref=_REF,
        project=_text(),
        history=_FLAG,
        version={"type": "integer", "description": "Show what this version changed"},
    ),
    _tool(
        "memory_manage",
        "Reversible actions on a topic (ref) or on proposals (ids); share takes refs as ids. "
        "consolidate files and tidies now; import takes a source id as ref; undo reverses the last change; "
        "bank starts or lists the memory bank's pages.",
        _DESTROYS,
        "action",
        action=_one_of(
            *("forget", "restore", "archive", "pin", "unpin", "approve", "reject"),
            *("consolidate", "revert", "undo", "rename", "move", "share", "import", "bank"),
        ),
        ref=_REF,
        key=_text("A fact, instead of ref"),
        ids=_TEXTS,
        to=_text("For rename, a name; for move, a scope"),
        version={"type": "integer", "description": "For revert"},
        change=_text("For undo"),
        **_GUARDS,
    ),
    _tool(
        "memory_purge",
        "Erase a topic and its history for good. Only when the user asks for that.",
        _DESTROYS,
        "ref",
        ref=_REF,
        **_GUARDS,
    ),
]
_TOOL_CALLS = {
    "list": "memory_list",
    "list --facts": 'memory_list with show="facts"',
    "discover": 'memory_list with show="sources"',
    "pending": 'memory_list with show="proposals"',
    "log": "memory_get with history=true, which gives each version's change",
    "history": 'memory_get with ref="{}", history=true',
    "archive": 'memory_manage with action="archive", ref="{}"',
    "restore": 'memory_manage with action="restore", ref="{}"',
    "undo": 'memory_manage with action="undo", change="{}"',
}


def instructions(*, read_only: bool) -> str:
    return _WHEN_TO_READ if read_only else f"{_WHEN_TO_READ} {_WHEN_TO_SAVE}"


def offered(*, read_only: bool) -> list[dict[str, Any]]:
    return [tool for tool in TOOLS if not read_only or tool["annotations"] == _READS]


def worded_for_agent(remedy: Remedy | str, host: str) -> str:
    """A remedy names a command. An agent may have no CLI, so it is told the tool."""
    if isinstance(remedy, str):
        return remedy
    if remedy.command.startswith("/"):  # for the user to type
        return f"{remedy.lead}: {prefix(host)}{remedy.command[1:]} {remedy.operand}"
    call = _TOOL_CALLS.get(remedy.command)
    return f"{remedy.lead}: {call.format(remedy.operand)}" if call else str(remedy)
