"""A hook's payload, parsed once into a record that is the same for every host."""

from __future__ import annotations

import os

from muse_memory.decoding import encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Who said a message.
USER, ASSISTANT, TOOL = ROLES = ("user", "assistant", "tool")
# What a tool call did. INTERNAL is a memory tool or the host's own machinery: never learned from.
SHELL, READ, EDIT, INTERNAL, OTHER = "shell", "read", "edit", "internal", "other"
_PRINTERS = ("cat ", "head ", "tail ", "sed ", "nl ", "Get-Content ")
_PATH_KEYS = ("file_path", "notebook_path", "path")


class ToolCall:
    def __init__(self, payload: dict[str, Any], kinds: dict[str, str]) -> None:
        self.name = text_at(payload, "tool_name")
        self.id = text_at(payload, "tool_use_id")
        ours = self.name.rpartition("__")[2].startswith("memory_")
        self.kind = INTERNAL if ours else kinds.get(self.name, OTHER)
        self.command = text_at(payload, "tool_input", "command") if self.kind == SHELL else ""
        named = (text_at(payload, "tool_input", key) for key in _PATH_KEYS)
        is_direct = self.kind in (READ, EDIT)
        self.paths = list(filter(None, named))[:1] if is_direct else _printed(self.command)
        self.failed = payload["hook_event_name"] == "PostToolUseFailure"
        self.succeeded = not self.failed  # neither is true of a command that is still running
        self.interrupted = payload.get("is_interrupt") is True
        self.output = all_text(payload.get("error" if self.failed else "tool_response"))


class Event:
    """Starts from the keys that all hosts share; a host's `parse` adds what is its own."""

    def __init__(self, host: str, payload: dict[str, Any], tool_kinds: dict[str, str]) -> None:
        self.host = host
        self.name: str = payload["hook_event_name"]
        self.session = text_at(payload, "session_id")
        self.cwd = text_at(payload, "cwd")
        self.start = ""  # the directory that the host was started in, if it says
        self.transcript = text_at(payload, "agent_transcript_path") or text_at(
            payload, "transcript_path"
        )
        self.source = text_at(payload, "source")
        self.prompt = text_at(payload, "prompt")
        self.reply = text_at(payload, "last_assistant_message")
        self.continuing = payload.get("stop_hook_active") is True
        self.agent = text_at(payload, "agent_type")
        self.child = text_at(payload, "agent_id")  # set when a subagent raised the event
        self.tool = ToolCall(payload, tool_kinds)
        self.expands_commands = True
        self.shows_notices = self.name != "SessionEnd"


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
