"""GitHub Copilot CLI."""

from __future__ import annotations

import os
import re
import time

from muse_memory.hosts import output
from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import (
    EDIT,
    INTERNAL,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    at,
    first_in_each,
    last_lines,
    new_lines,
    parsed,
    text_at,
)
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEYS = {
    "agent_id": "agentId",
    "agent_type": "agentType",
    "transcript_path": "transcriptPath",
    "last_assistant_message": "response",
}
_INVOKED = 'The user explicitly invoked the "'
_STATUS = r"\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>\s*\Z"
_INSTRUCTIONS = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


class Copilot(Host):
    name, label, program = "copilot", "Copilot CLI", "copilot"
    tools = {
        **dict.fromkeys(("bash", "powershell"), SHELL),
        "view": READ,
        **dict.fromkeys(("create", "edit", "apply_patch"), EDIT),
        **dict.fromkeys(("skill", "sql", "report_intent"), INTERNAL),
        **dict.fromkeys(("web_fetch", "web_search"), OUTSIDE),
    }
    path_keys = ("path",)
    our_prefixes = ("muse-memory-", "muse-memory/")  # the second in a request for permission
    command_prefix = "/muse-memory:"
    keeps_transcripts = True

    def parse(self, payload: dict[str, Any]) -> Event:
        given = payload.get("toolArgs", payload.get("toolInput"))
        common = {
            **{ours: payload.get(theirs) for ours, theirs in _KEYS.items()},
            # A subagent has a session id of its own.
            "session_id": text_at(payload, "parentAgentId") or payload.get("sessionId"),
            "source": "startup" if payload.get("source") == "new" else payload.get("source"),
            "tool_name": payload.get("toolName"),
            "tool_input": (parsed(given) or given) if isinstance(given, str) else given,
            "tool_response": at(payload, "toolResult", "textResultForLlm"),
        }
        typed = _typed(text_at(payload, "prompt"))
        event = self.event({**payload, **common, "prompt": typed or payload.get("prompt")})
        event.expands_commands = bool(typed)  # it does so only in a terminal
        if event.name == "Stop" and not event.child:
            event.reply = _awaited_reply(event.transcript, payload.get("timestamp"))
        return event

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        event = super().event(payload, prefixes)
        tool, given = event.tool, payload.get("tool_input")
        event.start, event.tells_of_compaction = event.cwd, False
        event.disown_our_request()
        if tool.name == "apply_patch":
            tool.read_patch(text_at(given) or text_at(given, "input") or text_at(given, "patch"))
        if tool.kind == SHELL and event.name == "PostToolUse":
            status = re.search(_STATUS, tool.output[-200:])  # none while it is still running
            tool.succeeded = bool(status and status[1] == "0")
            tool.failed = bool(status) and not tool.succeeded
            tool.output = tool.output.removesuffix(status[0] if status else "")
        return event

    def is_mcp_tool(self, name: str) -> bool:
        return "-" in name

    def added_text(self, given: Any) -> str:
        changed = new_lines(text_at(given, "old_str"), text_at(given, "new_str"))
        return text_at(given, "file_text") or changed

    def render(
        self,
        event: Event,
        context: list[str],
        notices: list[str],
        request: str,
        decision: output.Decision | None,
    ) -> bytes:
        answer: dict[str, object] = {}
        if event.name in output.TAKES_CONTEXT and any(context):
            answer["additionalContext"] = output.fitted(context, self.context_bytes)
        if decision and event.name == "PermissionRequest":
            answer["behavior"] = decision.behavior
        elif decision:
            answer["permissionDecision"] = decision.behavior
            answer["permissionDecisionReason"] = decision.reason
        if request:
            answer.update(decision="block", reason=request)
        # A line of progress before the answer is its only way to show the user something.
        shown = {"type": "progress", "message": output.one_notice(notices)}
        return (output.encoded(shown) + b"\n" if notices else b"") + output.encoded(answer)

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        """The server runs in the plugin's folder, but is told its session."""
        if "copilot" not in client:
            return None
        session = os.environ.get("COPILOT_AGENT_SESSION_ID", "")
        about = os.path.join(home(), "session-state", session, "workspace.yaml")
        for line in last_lines(about, 64 * 1024):
            if line.startswith(b"cwd: "):
                value = os.fsdecode(line[5:].strip())
                if value.startswith("'"):
                    value = value[1:-1].replace("''", "'")
                value = text_at(parsed(value)) or value
                return value if os.path.isabs(value) else ""
        return ""

    def project_instructions(self, folders: list[str]) -> list[str]:
        return [path for name in _INSTRUCTIONS for path in first_in_each(folders, name)]

    def user_instructions(self) -> list[str]:
        return [os.path.join(home(), "copilot-instructions.md")]


def home() -> str:
    return locations.host_home("COPILOT_HOME", ".copilot")


def _typed(prompt: str) -> str:
    """The command behind a prompt that is a skill's text. Only ours show their arguments."""
    if not prompt.startswith(_INVOKED):
        return ""
    name = prompt[len(_INVOKED) :].partition('"')[0]
    arguments = prompt.partition(f"\nThe user ran {name}")[2].partition("\n\n")[0]
    return (name + arguments).strip()


def _awaited_reply(transcript: str, milliseconds: object) -> str:
    """Rows reach the file in batches, the first of which creates it. Waits a second at most."""
    since = milliseconds / 1000 if isinstance(milliseconds, int) else 0
    for _ in range(50 if os.path.isdir(os.path.dirname(transcript)) else 0):
        is_current = os.path.isfile(transcript) and os.path.getmtime(transcript) >= since
        if is_current and (reply := _last_reply(transcript)):
            return reply
        time.sleep(0.02)
    return _last_reply(transcript)


def _last_reply(transcript: str) -> str:
    """The payload has none. A reply from before the latest prompt is another turn's."""
    for line in last_lines(transcript, 256 * 1024):
        row = parsed(line) if b'.message"' in line[:40] else None
        if row and not at(row, "agentId") and at(row, "type") != "system.message":
            is_final = at(row, "type") == "assistant.message" and not at(
                row, "data", "toolRequests"
            )
            return text_at(row, "data", "content") if is_final else ""
    return ""


HOST = Copilot()
