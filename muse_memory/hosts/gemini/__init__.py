"""Gemini CLI."""

from __future__ import annotations

import os
import re

from muse_memory.hosts import output
from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import (
    EDIT,
    INTERNAL,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    all_text,
    at,
    first_in_each,
    new_lines,
    text_at,
)
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# It has no event for a failed tool, a permission or a subagent.
EVENT_NAMES = {
    "SessionStart": "SessionStart",
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "PreCompact": "PreCompress",
    "Stop": "AfterAgent",
    "SessionEnd": "SessionEnd",
}
_ATTACHED = "--- Content from referenced files ---"
_ESCAPES = "In this block, &lt; and &gt; stand for angle brackets."
# What it puts after a command's output. Only a failure has a status.
_TRAILER = r"\n(Error|Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*\Z"


class Gemini(Host):
    name, label, program = "gemini", "Gemini CLI", "gemini"
    tools = {
        "run_shell_command": SHELL,
        "read_file": READ,
        **dict.fromkeys(("write_file", "replace"), EDIT),
        **dict.fromkeys(("activate_skill", "write_todos", "update_topic"), INTERNAL),
        **dict.fromkeys(("web_fetch", "google_web_search", "read_mcp_resource"), OUTSIDE),
    }
    mcp_prefix, our_prefixes = "mcp_", ("mcp_muse-memory_",)
    import_depth = 5
    keeps_transcripts = True

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        is_prompt = payload["hook_event_name"] == "UserPromptSubmit"
        common = {
            "prompt": text_at(payload, "prompt").partition(_ATTACHED)[0] if is_prompt else "",
            "last_assistant_message": payload.get("prompt_response"),
        }
        event = super().event({**payload, **common}, prefixes)
        event.start, event.tells_of_compaction = event.cwd, False
        event.prompt = event.prompt.strip()
        event.disown_our_request()
        # Without a terminal it puts our digest before the prompt, and then sees no command there.
        event.expands_commands = not event.prompt.startswith(("/", "muse-memory:"))
        if folder := text_at(payload, "tool_input", "dir_path"):
            event.cwd = os.path.join(event.cwd, folder)
        if event.name == "PostToolUse":
            _read_result(event, payload)
        return event

    def added_text(self, given: Any) -> str:
        changed = new_lines(text_at(given, "old_string"), text_at(given, "new_string"))
        return text_at(given, "content") or changed

    def render(
        self,
        event: Event,
        context: list[str],
        notices: list[str],
        request: str,
        decision: output.Decision | None,
    ) -> bytes:
        answer: dict[str, object] = {}
        if event.name in ("SessionStart", "UserPromptSubmit", "PostToolUse") and any(context):
            text = output.fitted(context, self.context_bytes)
            # It escapes them, and a command from a note would be copied so.
            if re.search("[<>]", re.sub(r"(?m)^</?[\w-]+>$", "", text)):
                text += f"\n{_ESCAPES}"
            name = EVENT_NAMES[event.name]
            answer["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": text}
        if decision and decision.behavior == output.DENY:
            answer.update(decision="deny", reason=decision.reason)
        elif request:
            answer.update(decision="deny", reason=request)
        if notices:
            answer["systemMessage"] = output.one_notice(notices)
        return output.encoded(answer)

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        return os.getcwd() if client.startswith("gemini-cli") else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        return first_in_each(folders, "GEMINI.md")

    def user_instructions(self) -> list[str]:
        return [os.path.join(home(), "GEMINI.md")]


def home() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or locations.home(), ".gemini")


def _read_result(event: Event, payload: dict[str, Any]) -> None:
    tool, error = event.tool, at(payload, "tool_response", "error")
    text = all_text(at(payload, "tool_response", "llmContent")).partition("\n\n<hook_context>")[0]
    text = text.strip().removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    tool.failed, tool.succeeded = bool(error), not error
    if tool.kind == SHELL:
        has_run, marks = text.startswith("Output: "), set()
        while found := re.search(_TRAILER, text[-500:]):
            if found[1] in marks or (found[1] == "Error" and not error):
                break  # the command's own words
            text = text[: -len(found[0])]
            marks.add(found[1])
        text = text.removeprefix("Output: ")
        tool.failed = has_run and (bool(error) or "Exit Code" in marks)
        tool.succeeded = has_run and not (tool.failed or "Signal" in marks)
    tool.output = text or text_at(error, "message")


HOST = Gemini()
