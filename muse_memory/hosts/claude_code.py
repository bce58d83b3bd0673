"""Claude Code."""

from __future__ import annotations

import os
import re

from muse_memory.hosts.event import (
    BY_HAND,
    EDIT,
    INTERNAL,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    all_text,
    at,
    list_at,
    prompt_payload,
    reply_payload,
    text_at,
    tool_payload,
)
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "claude-code", "Claude Code", "claude"
EVENT_MARKERS = (b'"user"', b'"assistant"', b'"queued_command"')
IMPORT_DEPTH = 5
_AS_PLUGIN = "mcp__plugin_muse-memory_memory__"
_AUTOMATIC_SOURCES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
# Rows in the user's name that raise no hook.
_NOT_PROMPTS = ("<local-command-", "<bash-", "[Request interrupted by user")
_MOST_RULE_FOLDERS = 50
_TOOL_KINDS = {
    **dict.fromkeys(("Bash", "PowerShell"), SHELL),
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), EDIT),
    **dict.fromkeys(("Skill", "ToolSearch", "TodoWrite"), INTERNAL),
    **dict.fromkeys(("WebFetch", "WebSearch", "ReadMcpResourceTool"), OUTSIDE),
    "Read": READ,
}


def home() -> str:
    return locations.host_home("CLAUDE_CONFIG_DIR", ".claude")


def start_directory() -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR", "")


def parse(payload: dict[str, Any]) -> Event:
    # Beside the plugin, a server that is called just "memory" is somebody else's.
    is_plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
    event = _event(payload, (_AS_PLUGIN,) if is_plugin else (_AS_PLUGIN, BY_HAND))
    event.start = start_directory()  # `cwd` follows the agent's cd
    event.takes_approval |= event.name == "PreToolUse"  # the other hosts reject it there
    return event


def _event(payload: dict[str, Any], prefixes: tuple[str, ...] = (_AS_PLUGIN, BY_HAND)) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS, prefixes)
    if event.source in _AUTOMATIC_SOURCES:
        event.disown_prompt()
    response = payload.get("tool_response")
    places = (("stdout",), ("stderr",), ("file", "content"), ("result",))
    parts = [event.tool.output, *(text_at(response, *keys) for keys in places)]
    event.tool.output = "\n".join(filter(None, parts))
    if at(response, "backgroundTaskId") or at(response, "interrupted"):
        event.tool.succeeded = False
    return event


def project_instructions(folders: list[str]) -> list[str]:
    def existing(*names: str) -> list[str]:
        paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in names)
        return list(filter(os.path.isfile, paths))

    own = existing("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
    rules = [path for folder in folders for path in _rule_files(os.path.join(folder, ".claude"))]
    return (own or existing("AGENTS.md", ".claude/AGENTS.md")) + rules


def user_instructions() -> list[str]:
    return [os.path.join(home(), "CLAUDE.md"), *_rule_files(home())]


def _rule_files(parent: str) -> list[str]:
    folders = zip(range(_MOST_RULE_FOLDERS), os.walk(os.path.join(parent, "rules")))
    paths = (os.path.join(folder, name) for _, (folder, _, names) in folders for name in names)
    return sorted(path for path in paths if path.endswith(".md"))


def transcript_of(event: Event) -> str:
    return event.transcript


def transcripts() -> list[str]:
    from muse_memory.hosts.transcript import found_under

    return found_under(home(), "projects/*/*.jsonl")


def directory_of(row: Any) -> str:
    return text_at(row, "cwd")


def events(row: Any, calls: dict[str, tuple[str, Any]]) -> list[Event]:
    if any(at(row, flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
        return []
    kind, message = at(row, "type"), at(row, "message")
    blocks = list_at(message, "content")
    if kind == "assistant":
        uses = [block for block in blocks if at(block, "type") == "tool_use"]
        calls.update({text_at(use, "id"): (text_at(use, "name"), at(use, "input")) for use in uses})
        is_remark = uses or at(message, "stop_reason") == "tool_use"
        reply = "" if is_remark or at(row, "isApiErrorMessage") else all_text(message)
        return [_event(reply_payload(reply))] if reply else []
    if at(row, "attachment", "type") == "queued_command":  # typed while the agent was working
        return _prompt(row["attachment"], all_text(at(row, "attachment", "prompt")))
    if kind != "user":
        return []
    if results := [block for block in blocks if at(block, "type") == "tool_result"]:
        details = at(row, "toolUseResult") if len(results) == 1 else None
        return [event for result in results for event in _tool_use(result, details, calls)]
    return _prompt(row, all_text(message))


def _prompt(row: Any, text: str) -> list[Event]:
    if not text or text.startswith(_NOT_PROMPTS) or at(row, "isMeta"):
        return []
    if text.startswith("<command-"):
        name = re.search("<command-name>/?([^<]*)", text)
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0]
        text = f"/{name[1]} {arguments}".strip() if name else ""
    event = _event({**prompt_payload(text), "source": at(row, "promptSource")})
    if text_at(row, "origin", "kind") not in ("", "human"):
        event.disown_prompt()
    return [event] if text else []


def _tool_use(result: Any, details: Any, calls: dict[str, tuple[str, Any]]) -> list[Event]:
    call, failed = text_at(result, "tool_use_id"), at(result, "is_error") is True
    if call not in calls:
        return []
    text = all_text(result)
    if failed and text.startswith(("The user doesn't want", "Permission ", "<tool_use_error>")):
        return []  # the tool never ran
    response = details if isinstance(details, dict) and not failed else text
    return [_event(tool_payload(call, *calls.pop(call), response, failed=failed))]
