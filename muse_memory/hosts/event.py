"""A hook's payload, parsed once into a record that is the same for every host."""

from __future__ import annotations

import json
import os
import re

from muse_memory.text import encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.contract import Host

# event: (its script and module, seconds after which it starts no more work, the host's timeout)
EVENTS = {
    "SessionStart": ("session_start", 4.0, 15),
    "UserPromptSubmit": ("user_prompt_submit", 2.0, 8),
    "PreToolUse": ("pre_tool_use", 1.0, 5),
    "PermissionRequest": ("permission_request", 1.0, 5),
    "PostToolUse": ("post_tool_use", 1.0, 5),
    "PostToolUseFailure": ("post_tool_use_failure", 1.0, 5),
    "PreCompact": ("pre_compact", 1.0, 5),
    "Stop": ("stop", 3.0, 10),
    "SubagentStart": ("subagent_start", 2.0, 5),
    "SubagentStop": ("subagent_stop", 1.0, 5),
    "SessionEnd": ("session_end", 0.2, 3),
}
# Who said a message.
USER, ASSISTANT, TOOL = ROLES = ("user", "assistant", "tool")
# What a tool call did. INTERNAL is a memory tool or the host's own machinery: never learned from.
SHELL, READ, EDIT, INTERNAL, OTHER = "shell", "read", "edit", "internal", "other"
# OUTSIDE is how a host declares a web tool. Its calls are of kind OTHER, with `is_outside` set.
OUTSIDE = "outside"
READING_TOOLS = ("memory_recall", "memory_list", "memory_stats", "memory_get")
MEMORY_TOOLS = (*READING_TOOLS, "memory_save", "memory_manage", "memory_purge")
# What our tools' names begin with where the server was set up by hand.
BY_HAND = "mcp__memory__"
UPDATE_FILE = "*** Update File: "
_FETCHERS = ("curl", "wget", "invoke-", "iwr", "irm")
# Blocks that a host puts in a prompt, or sends as one.
_WRAPPER = (
    r"(?ms)(?:^|(?<=>))[ \t]*<(ide_selection|ide_opened_file|ide_diagnostics|system-reminder"
    r"|task-notification|teammate-message|hook_prompt|subagent_notification|turn_aborted"
    r"|hook_context|session_context|system_notification)"
    r"(?: [^<>]*)?>.*?(?:</\1>|\Z)(?:\s*(?:Read the output file|Full transcript available)[^\n]*)?"
)
_PRINTERS = ("cat ", "head ", "tail ", "sed ", "nl ", "Get-Content ")


class ToolCall:
    def __init__(self, host: Host, payload: dict[str, Any], prefixes: tuple[str, ...]) -> None:
        self.name = text_at(payload, "tool_name")
        self.id = text_at(payload, "tool_use_id")
        bare = (self.name[len(prefix) :] for prefix in prefixes if self.name.startswith(prefix))
        self.memory_tool = next((name for name in bare if name in MEMORY_TOOLS), "")
        is_ours, given = bool(self.memory_tool), payload.get("tool_input")
        self.arguments: dict[str, Any] = given if is_ours and isinstance(given, dict) else {}
        kind = INTERNAL if is_ours else host.tools.get(self.name, OTHER)
        self.kind = OTHER if kind == OUTSIDE else kind
        self.command = text_at(given, "command") if self.kind == SHELL else ""
        is_foreign = host.is_mcp_tool(self.name) and not is_ours
        self.is_outside = kind == OUTSIDE or is_foreign or _reads_web(self.command)
        named = (text_at(given, key) for key in host.path_keys)
        is_direct = self.kind in (READ, EDIT)
        self.paths = list(filter(None, named))[:1] if is_direct else _printed(self.command)
        # For each of an edit's paths, the lines that it adds there.
        self.added_text = dict.fromkeys(self.paths, host.added_text(given)) if kind == EDIT else {}
        self.failed = payload["hook_event_name"] == "PostToolUseFailure"
        self.succeeded = not self.failed  # neither is true of a command that is still running
        self.interrupted = payload.get("is_interrupt") is True
        self.output = all_text(payload.get("error" if self.failed else "tool_response"))

    def read_patch(self, patch: str) -> None:
        """For `apply_patch`: the files that it creates or changes, and the lines that it adds."""
        added: dict[str, list[str]] = {}
        lines: list[str] = []
        for line in patch.replace("\r\n", "\n").split("\n"):
            if line.startswith((UPDATE_FILE, "*** Add File: ", "*** Move to: ")):
                lines = added.setdefault(line.partition(": ")[2], [])
            elif line.startswith("+"):
                lines.append(line[1:])
        self.added_text = {path: "\n".join(lines) for path, lines in added.items()}
        self.paths = list(added)


class Event:
    """Starts from the common form of a payload; a host's `parse` adds what is its own."""

    def __init__(self, host: Host, payload: dict[str, Any], prefixes: tuple[str, ...]) -> None:
        self.host = host.name
        self.name: str = payload["hook_event_name"]
        self.session = text_at(payload, "session_id")
        self.cwd = text_at(payload, "cwd")
        self.start = ""  # the directory that the host was started in, if it says
        self.transcript = text_at(payload, "agent_transcript_path") or text_at(
            payload, "transcript_path"
        )
        self.source = text_at(payload, "source")
        self.reply = text_at(payload, "last_assistant_message")
        self.continuing = payload.get("stop_hook_active") is True
        self.agent = text_at(payload, "agent_type")
        self.child = text_at(payload, "agent_id")  # set when a subagent raised the event
        # Only what the user wrote: empty if the prompt is the host's or a model's.
        self.prompt = "" if self.child else _unwrapped(text_at(payload, "prompt"))
        self.tool = ToolCall(host, payload, prefixes)
        self.expands_commands = True
        self.tells_of_compaction = True  # by a SessionStart that follows it
        self.takes_approval = self.name == "PermissionRequest"
        self.shows_notices = self.name != "SessionEnd"
        # A prompt with no text at all, such as a picture, is still the user's.
        self.from_user = not self.child and bool(self.prompt or not text_at(payload, "prompt"))

    def disown_prompt(self) -> None:
        self.prompt, self.from_user = "", False

    def disown_our_request(self) -> None:
        """For a host that sends a request of ours back as a plain prompt."""
        if self.prompt.startswith("muse-memory: "):
            self.disown_prompt()


def _unwrapped(prompt: str) -> str:
    if "<" not in prompt:
        return prompt
    rest, blocks = re.subn(_WRAPPER, "", prompt)
    return rest.strip() if blocks else prompt


def _reads_web(command: str) -> bool:
    if not any(map(command.lower().__contains__, _FETCHERS)):
        return False
    from muse_memory.hosts.web import reads_web  # most commands need not load it

    return reads_web(command)


def prompt_payload(prompt: str) -> dict[str, Any]:
    return {"hook_event_name": "UserPromptSubmit", "prompt": prompt}


def reply_payload(reply: str) -> dict[str, Any]:
    return {"hook_event_name": "Stop", "last_assistant_message": reply}


def tool_payload(call: str, name: str, given: Any, result: Any, *, failed: bool) -> dict[str, Any]:
    return {
        "hook_event_name": "PostToolUseFailure" if failed else "PostToolUse",
        "tool_use_id": call,
        "tool_name": name,
        "tool_input": given,
        "error" if failed else "tool_response": result,
    }


def new_lines(old: str, new: str) -> str:
    """A replacement repeats the lines around the change, and those are not added."""
    kept = set(old.splitlines())
    return "\n".join(line for line in new.splitlines() if line not in kept)


def first_in_each(folders: list[str], *names: str) -> list[str]:
    """For each folder, the first of these files that it has."""
    found: list[str] = []
    for folder in folders:
        found += list(filter(os.path.isfile, (os.path.join(folder, name) for name in names)))[:1]
    return found


def last_lines(path: str, size: int) -> list[bytes]:
    """The whole lines in the last `size` bytes, latest first."""
    try:
        if not os.path.isfile(path):
            return []
        with open(path, "rb") as file:
            start = file.seek(max(0, os.path.getsize(path) - size))
            return file.read(size).split(b"\n")[bool(start) :][::-1]
    except OSError:
        return []


def parsed(text: str | bytes) -> Any:
    """The value of some JSON, or None if it is anything else."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def list_at(value: Any, *keys: str) -> list[Any]:
    found = at(value, *keys)
    return found if isinstance(found, list) else []


def _printed(command: str) -> list[str]:
    """The files that a command prints, which is how they are read where there is no tool for it."""
    paths, folder = [], ""
    for step in (
        command[:1000].partition("<<")[0].replace("&&", "\n").replace("; ", "\n").split("\n")
    ):
        step = step.partition(" | ")[0].strip()
        words = [word.strip("\"';") for word in step.split()[1:]]
        if step.startswith("cd "):
            folder = os.path.join(folder, " ".join(words))
        elif step.startswith(_PRINTERS):
            names = (w for w in words if "." in w or "/" in w or w[:1].isupper())
            paths += [os.path.join(folder, name) for name in names if name[0] != "-"]
    return paths


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    found = at(value, *keys)
    return encodable(found) if isinstance(found, str) else ""


def all_text(content: Any) -> str:
    """A string, or the text of content blocks: a list of them, or an object that holds one."""
    if isinstance(content, dict):
        content = content.get("content")
    if isinstance(content, list):
        return "\n".join(filter(None, (text_at(block, "text") for block in content)))
    return text_at(content)
