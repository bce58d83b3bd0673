"""Gemini CLI."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from muse_memory.hosts import DENY, Decision, Host, all_in_each, settings_with
from muse_memory.hosts.event import (
    SHELL,
    Event,
    Json,
    ToolCall,
    all_text,
    at,
    last_lines,
    list_at,
    text_at,
)
from muse_memory.record import parsed
from muse_memory.store import locations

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
# Every call is denied. One tool stays listed, since its API may refuse an empty list of them.
_NO_TOOLS = """rule = [
    {toolName = "list_directory", argsPattern = ".", decision = "deny", priority = 999},
    {toolName = "list_directory", decision = "allow", priority = 998},
    {toolName = "*", decision = "deny", priority = 997},
]
"""


class Gemini(Host):
    name, label, program = "gemini", "Gemini CLI", "gemini"
    resume = "--resume {}"
    headless = (
        *("--skip-trust", "--extensions=none", "--allowed-mcp-server-names=none"),
        *("--policy=no-tools.toml", "--admin-policy=no-tools.toml"),
    )
    headless_files = (("no-tools.toml", _NO_TOOLS),)
    shell_tools = ("run_shell_command",)
    read_tools = ("read_file",)
    edit_tools = ("write_file", "replace")
    web_tools = ("web_fetch", "google_web_search", "read_mcp_resource")
    internal_tools = ("activate_skill", "write_todos", "update_topic")
    mcp_prefix, our_prefixes = "mcp_", ("mcp_muse-memory_",)
    mcp_clients = ("gemini-cli",)
    cwd_is_start = echoes_requests = True
    shell_variable = "GEMINI_CLI"
    tells_of_compaction = False
    takes_context = ("SessionStart", "UserPromptSubmit", "PostToolUse")
    instruction_names = ("GEMINI.md",)
    import_depth = 5
    loads_inner_instructions = True
    transcripts = ("tmp/*/chats/session-*.jsonl",)  # a subagent's lies a folder deeper

    def home(self) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or locations.home(), ".gemini")

    def parse(self, payload: Json) -> Event:
        event = super().parse({**payload, "last_assistant_message": payload.get("prompt_response")})
        if event.prompt:
            from muse_memory.hosts.gemini.commands import typed

            event.was_typed_as(typed(event.prompt, self.home(), event.cwd))
        elif event.tool.name:
            event.child = _delegation(event.transcript, event.tool.name, payload.get("tool_input"))
        return event

    def event(self, payload: Json) -> Event:
        is_prompt = payload["hook_event_name"] == "UserPromptSubmit"
        typed = text_at(payload, "prompt").partition(_ATTACHED)[0].strip() if is_prompt else ""
        event = super().event({**payload, "prompt": typed})
        # Without a terminal it puts our digest before the prompt, and then sees no command there.
        event.expands_commands = not event.prompt.startswith(("/", "muse-memory:"))
        if folder := text_at(payload, "tool_input", "dir_path"):
            event.cwd = os.path.join(event.cwd, folder)
        if event.name == "PostToolUse":
            _read_result(event.tool, payload.get("tool_response"))
        return event

    def answer(self, event: str, context: str, request: str, decision: Decision | None) -> Json:
        # It escapes angle brackets, and a command from a note would be copied so.
        if re.search("[<>]", re.sub(r"(?m)^</?[\w-]+>$", "", context)):
            context += f"\n{_ESCAPES}"
        answer = super().answer(EVENT_NAMES.get(event, event), context, "", None)
        if decision and decision.behavior == DENY:
            answer.update(decision="deny", reason=decision.reason)
        elif request:
            answer.update(decision="deny", reason=request)
        return answer

    def project_instructions(self, folders: list[str]) -> list[str]:
        return all_in_each(folders, *self._names(folders))

    def user_instructions(self, folders: Sequence[str] = ()) -> list[str]:
        # A repository may choose the names, and must not have us read just any file.
        names = (os.path.basename(name) for name in self._names(folders) if name.endswith(".md"))
        return all_in_each([self.home()], *names)

    def _names(self, folders: Sequence[str]) -> list[str]:
        """A project's setting replaces the user's, and either adds to the usual name."""
        chosen = None
        for owner in (self.home(), *(os.path.join(folder, ".gemini") for folder in folders)):
            settings = settings_with("fileName", os.path.join(owner, "settings.json"))
            chosen = at(settings, "context", "fileName") or chosen
        names = (
            text_at(name).strip() for name in (chosen if isinstance(chosen, list) else [chosen])
        )
        return list(dict.fromkeys([*filter(None, names), *self.instruction_names]))


def _delegation(transcript: str, name: str, given: object) -> str:
    """Nothing marks a subagent's call, but the main agent is then waiting, and has not made it."""
    rows = (line for line in last_lines(transcript, 128 * 1024) if b'"gemini"' in line[:200])
    row = next(rows, b"")
    calls = list_at(parsed(row), "toolCalls") if b'"invoke_agent"' in row else []
    if any((at(call, "name"), at(call, "args")) == (name, given) for call in calls):
        return ""
    waiting = (
        call for call in calls if at(call, "name") == "invoke_agent" and not at(call, "result")
    )
    return text_at(next(waiting, None), "id")


def _read_result(tool: ToolCall, response: object) -> None:
    error = at(response, "error")
    text = all_text(at(response, "llmContent")).partition("\n\n<hook_context>")[0]
    text = re.sub(r"\A<untrusted_context[^>\n]*>\n", "", text.strip())
    text = text.removesuffix("\n</untrusted_context>")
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
    if tool.name == "exit_plan_mode" and text.startswith("Plan rejected. "):
        said = text.rpartition("\n\nThe plan is stored at: ")[0]
        tool.refuse(said.partition("Plan rejected. User feedback: ")[2])


HOST = Gemini()
