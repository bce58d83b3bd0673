"""A hook's payload, parsed once into a record that is the same for every host."""

from __future__ import annotations

import os
import re

from muse_memory.shortcut import EDIT as EDIT
from muse_memory.shortcut import READ as READ
from muse_memory.shortcut import SHELL as SHELL
from muse_memory.shortcut import has_cue
from muse_memory.text import encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Json = dict[str, "Any"]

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
USER = "user"
ROLES = (USER, "assistant", "tool")
# What a tool call did. INTERNAL is a memory tool or the host's own machinery: never learned from.
INTERNAL, OTHER = "internal", "other"
READING_TOOLS = ("memory_recall", "memory_list", "memory_stats", "memory_get")
MEMORY_TOOLS = (*READING_TOOLS, "memory_save", "memory_reflect", "memory_manage", "memory_purge")
# What our tools' names begin with where the server was set up by hand.
BY_HAND = "mcp__memory__"
UPDATE_FILE, DELETE_FILE = "*** Update File: ", "*** Delete File: "
_PATCH_KEYS = ("command", "patchText", "input", "patch")
# A command that reads the web has all the words of one of these.
FETCHERS = (
    *((fetcher,) for fetcher in ("curl", "wget", "invoke-", "iwr", "irm")),
    *(("gh ", reading) for reading in ("view", "diff", "api", "search")),
)
# Blocks that a host puts in a prompt, or sends as one.
_WRAPPER = (
    r"(?ms)(?:^|(?<=>))[ \t]*<(ide_selection|ide_opened_file|ide_diagnostics|system-reminder"
    r"|task-notification|teammate-message|hook_prompt|subagent_notification|turn_aborted"
    r"|hook_context|session_context|system_notification|state_snapshot)"
    r"(?: [^<>]*)?>.*?(?:</\1>|\Z)(?:\s*(?:Read the output file|Full transcript available)[^\n]*)?"
)
PRINTERS = ("cat ", "head ", "tail ", "sed ", "nl ", "Get-Content ")


class Dialect:
    """The part of a `Host` that says how to read its payloads."""

    name = "common"  # as in NAMES, and the argument that its hooks are started with

    shell_tools: tuple[str, ...] = ("Bash",)
    read_tools: tuple[str, ...] = ("Read",)
    edit_tools: tuple[str, ...] = ()
    web_tools: tuple[str, ...] = ()
    internal_tools: tuple[str, ...] = ()  # its own machinery, which is never learned from
    path_keys: tuple[str, ...] = ("file_path", "path")  # where a tool's input names its file
    edit_keys = ("content", "old_string", "new_string")  # a whole file, or a part before and after

    mcp_prefix = "mcp__"  # what the name of any server's tool begins with
    our_prefixes: tuple[str, ...] = (BY_HAND,)  # and of ours: the plugin's first, by hand last

    cwd_is_start = False  # whether a payload's `cwd` is always where the session started
    tells_of_compaction = True  # by a SessionStart that follows it
    shows_start_notices = True  # those of SessionStart; if not, the next prompt brings them
    echoes_requests = False  # whether it sends a request of ours back as a plain prompt

    def is_mcp_tool(self, name: str) -> bool:
        return name.startswith(self.mcp_prefix)

    def added_text(self, given: object) -> str:
        """What an edit tool with this input adds to its file."""
        whole, old, new = (text_at(given, key) for key in self.edit_keys)
        return whole or new_lines(old, new)


class ToolCall:
    def __init__(self, host: Dialect, payload: Json) -> None:
        self.name = name = text_at(payload, "tool_name")
        self.id = text_at(payload, "tool_use_id")
        bare = (name[len(prefix) :] for prefix in host.our_prefixes if name.startswith(prefix))
        self.memory_tool = next((each for each in bare if each in MEMORY_TOOLS), "")
        is_ours, given = bool(self.memory_tool), payload.get("tool_input")
        self.arguments: Json = given if is_ours and isinstance(given, dict) else {}
        self.kind = INTERNAL if is_ours else _kind_of(host, name)
        self.command = text_at(given, "command") if self.kind == SHELL else ""
        is_foreign = self.kind == OTHER and (name in host.web_tools or host.is_mcp_tool(name))
        self.is_outside = is_foreign or _reads_web(self.command)
        path = first_text(given, *host.path_keys) if self.kind in (READ, EDIT) else ""
        self.added_text: dict[str, str] = {}  # for each of an edit's paths, the lines that it adds
        self.removed: list[str] = []
        if self.kind == EDIT and name in ("apply_patch", "patch"):
            patch = text_at(given) or first_text(given, *_PATCH_KEYS)
            self.added_text, self.removed = changed_by(patch)
        elif self.kind == EDIT and path:
            self.added_text = {path: host.added_text(given)}
        self.paths = list(self.added_text) or ([path] if path else _printed(self.command))
        self.failed = payload["hook_event_name"] == "PostToolUseFailure"
        self.succeeded = not self.failed  # neither is true of a command that is still running
        self.interrupted = payload.get("is_interrupt") is True
        self.output = all_text(payload.get("error" if self.failed else "tool_response"))
        self.refused = False  # by the user or by a setting, so it never ran
        self.reason = ""  # what the user typed in refusing it
        if isinstance(payload.get("refusal"), str):  # from a transcript reader, or plugin.js
            self.refuse(text_at(payload, "refusal"))

    def refuse(self, reason: str = "") -> None:
        """Only on the host's own word: a tool's output must not pass for the user's."""
        self.refused, self.failed, self.succeeded = True, True, False
        self.reason, self.output = reason.strip(), ""

    def set_exit_status(self, status: object) -> None:
        """None if the command has not ended."""
        self.succeeded, self.failed = status == 0, bool(status)

    def disown(self) -> None:
        """Its name is that of one of our tools, but its server is another."""
        self.memory_tool, self.arguments, self.kind, self.is_outside = "", {}, OTHER, True


class Event:
    """Starts from the common form of a payload; a host's `parse` adds what is its own."""

    def __init__(self, host: Dialect, payload: Json) -> None:
        self.host = host.name
        self.name = text_at(payload, "hook_event_name")
        self.session = text_at(payload, "session_id")
        self.cwd = text_at(payload, "cwd")
        self.start = self.cwd if host.cwd_is_start else ""  # where the host was started, if known
        self.transcript = first_text(payload, "agent_transcript_path", "transcript_path")
        self.source = text_at(payload, "source")
        self.reply = text_at(payload, "last_assistant_message")
        self.continuing = payload.get("stop_hook_active") is True
        self.agent = text_at(payload, "agent_type")
        self.child = text_at(payload, "agent_id")  # set when a subagent raised the event
        self.tool = ToolCall(host, payload)
        self.expands_commands = True
        self.tells_of_compaction = host.tells_of_compaction
        self.takes_approval = self.name == "PermissionRequest"
        self.shows_notices = self.name != "SessionEnd"
        self.shows_start_notices = host.shows_start_notices
        self.time = 0.0  # known only for a transcript's row
        sent = text_at(payload, "prompt")
        self.prompt = _unwrapped(sent)  # only what the user wrote
        self.from_user = bool(self.prompt or not sent)  # a picture alone is still the user's
        if self.child or (host.echoes_requests and self.prompt.startswith("muse-memory: ")):
            self.disown_prompt()

    def was_typed_as(self, command: str) -> None:
        """The prompt is this command's template, filled in. Empty if it is no command's."""
        if command and self.from_user:
            self.prompt, self.expands_commands = command, True

    def disown_prompt(self) -> None:
        """It is the host's or a model's."""
        self.prompt, self.from_user = "", False


def _kind_of(host: Dialect, name: str) -> str:
    kinds = {
        SHELL: host.shell_tools,
        READ: host.read_tools,
        EDIT: host.edit_tools,
        INTERNAL: host.internal_tools,
    }
    return next((kind for kind, names in kinds.items() if name in names), OTHER)


def changed_by(patch: str) -> tuple[dict[str, str], list[str]]:
    """The lines that an `apply_patch` adds to each file, and the files that it deletes or moves."""
    added: dict[str, list[str]] = {}
    lines: list[str] = []
    removed: list[str] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith((UPDATE_FILE, "*** Add File: ", "*** Move to: ")):
            removed += list(added)[-1:] if line.startswith("*** Move") else []
            lines = added.setdefault(line.partition(": ")[2], [])
        elif line.startswith(DELETE_FILE):
            removed.append(line.removeprefix(DELETE_FILE))
        elif line.startswith("+"):
            lines.append(line[1:])
    return {path: "\n".join(lines) for path, lines in added.items()}, removed


def _unwrapped(prompt: str) -> str:
    if "<" not in prompt:
        return prompt
    rest, blocks = re.subn(_WRAPPER, "", prompt)
    return rest.strip() if blocks else prompt


def _reads_web(command: str) -> bool:
    if not has_cue(command.lower(), FETCHERS):
        return False
    from muse_memory.shell.effects import reads_web  # most commands need not load it

    return reads_web(command)


def _printed(command: str) -> list[str]:
    if not any(printer in command for printer in PRINTERS):
        return []
    from muse_memory.shell.effects import printed

    return printed(command)


def new_lines(old: str, new: str) -> str:
    """A replacement repeats the lines around the change, and those are not added."""
    kept = set(old.splitlines())
    return "\n".join(line for line in new.splitlines() if line not in kept)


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


def at(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *keys: str) -> str:
    found = at(value, *keys)
    return encodable(found) if isinstance(found, str) else ""


def list_at(value: object, *keys: str) -> list[Any]:
    found = at(value, *keys)
    return found if isinstance(found, list) else []


def first_text(value: object, *keys: str) -> str:
    """The text under the first of these keys that has any."""
    return next(filter(None, (text_at(value, key) for key in keys)), "")


def all_text(content: object) -> str:
    """A string, or the text of content blocks: a list of them, or an object that holds one."""
    if isinstance(content, dict):
        content = content.get("content")
    if isinstance(content, list):
        return "\n".join(filter(None, (text_at(block, "text") for block in content)))
    return text_at(content)
