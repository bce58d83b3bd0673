"""GitHub Copilot CLI."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence

from muse_memory.hosts import Decision, Host, all_in_each, files_under
from muse_memory.hosts.event import SHELL, Event, Json, at, last_lines, text_at
from muse_memory.record import parsed
from muse_memory.store import locations

_KEYS = {
    "agent_id": "agentId",
    "agent_type": "agentType",
    "transcript_path": "transcriptPath",
    "last_assistant_message": "response",
}
SHELL_READERS = ("read_bash", "read_powershell")
_INVOKED = 'The user explicitly invoked the "'
_STATUS = r"\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>\s*\Z"
_INSTRUCTIONS = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")
_MODULAR = ".instructions.md"


class Copilot(Host):
    name, label, program = "copilot", "Copilot CLI", "copilot"
    resume = "--resume={}"
    headless = (
        *("--silent", "--available-tools=none", "--disable-builtin-mcps"),
        *("--no-custom-instructions", "--no-remote-export"),
    )
    command_prefix = "/muse-memory:"
    shell_tools = ("bash", "powershell")
    read_tools = ("view",)
    edit_tools = ("create", "edit", "apply_patch")
    web_tools = ("web_fetch", "web_search")
    internal_tools = ("skill", "sql", "report_intent")
    path_keys = ("path",)
    edit_keys = ("file_text", "old_str", "new_str")
    our_prefixes = ("muse-memory-", "muse-memory/")  # the second in a request for permission
    cwd_is_start = echoes_requests = True
    shell_variable = "COPILOT_AGENT_SESSION_ID"
    tells_of_compaction = False
    import_depth = 8
    loads_inner_instructions = True
    transcripts = ("session-state/*/events.jsonl",)

    def home(self) -> str:
        return locations.host_home("COPILOT_HOME", ".copilot")

    def parse(self, payload: Json) -> Event:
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
        if common["tool_name"] in SHELL_READERS and payload["hook_event_name"] == "PostToolUse":
            common.update(self._as_its_command(common))
        typed = _typed(text_at(payload, "prompt"))
        event = self.event({**payload, **common, "prompt": typed or payload.get("prompt")})
        event.expands_commands = bool(typed)  # it does so only in a terminal
        if event.tool.kind == SHELL and event.tool.output.startswith("Output too large"):
            from muse_memory.hosts.copilot.shells import with_its_end

            event.tool.output = with_its_end(event.tool.output)
        if event.name == "Stop" and not event.child:
            event.reply = _awaited_reply(event.transcript, payload.get("timestamp"))
        return event

    def _as_its_command(self, read: Json) -> Json:
        """A command that outlasts its wait ends in a later call, which only names its shell."""
        from muse_memory.hosts.copilot.shells import started_in

        shell, session = text_at(read, "tool_input", "shellId"), text_at(read, "session_id")
        if not (shell and has_ended(text_at(read, "tool_response"))):
            return {}
        transcript = os.path.join(self.home(), "session-state", session, "events.jsonl")
        given = started_in(shell, transcript, self.shell_tools)
        return {"tool_name": self.shell_tools[0], "tool_input": given} if given else {}

    def event(self, payload: Json) -> Event:
        event = super().event(payload)
        tool = event.tool
        if tool.kind == SHELL and event.name == "PostToolUse":
            status = re.search(_STATUS, tool.output[-200:])
            tool.set_exit_status(int(status[1]) if status else None)
            tool.output = tool.output.removesuffix(status[0] if status else "")
        return event

    def is_mcp_tool(self, name: str) -> bool:
        return "-" in name

    def answer(self, event: str, context: str, request: str, decision: Decision | None) -> Json:
        answer = super().answer(event, "", request, None)
        if context:
            answer["additionalContext"] = context
        if decision and event == "PermissionRequest":
            answer["behavior"] = decision.behavior
        elif decision:
            answer["permissionDecision"] = decision.behavior
            answer["permissionDecisionReason"] = decision.reason
        return answer

    def with_notice(self, answer: Json, notice: str) -> list[Json]:
        """A line of progress before the answer is its only way to show the user something."""
        return [{"type": "progress", "message": notice}, answer] if notice else [answer]

    def mcp_start(self, client: str, meta: Json) -> str | None:
        """The server runs in the plugin's folder, but is told its session."""
        session = os.environ.get("COPILOT_AGENT_SESSION_ID", "")
        if not ("copilot" in client or (session and not client)):
            return None
        about = os.path.join(self.home(), "session-state", session, "workspace.yaml")
        for line in last_lines(about, 64 * 1024):
            if line.startswith(b"cwd: "):
                value = os.fsdecode(line[5:].strip())
                if value.startswith("'"):
                    value = value[1:-1].replace("''", "'")
                value = text_at(parsed(value)) or value
                return value if os.path.isabs(value) else ""
        return ""

    def project_instructions(self, folders: list[str]) -> list[str]:
        found = all_in_each(folders, *_INSTRUCTIONS)
        for folder in folders:
            found += files_under(os.path.join(folder, ".github", "instructions"), _MODULAR)
            found += files_under(os.path.join(folder, ".claude", "rules"), ".md")
        return found

    def user_instructions(self, folders: Sequence[str] = ()) -> list[str]:
        named = os.environ.get("COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "").split(",")
        parents = (os.path.join(self.home(), "instructions"), *filter(None, map(str.strip, named)))
        modular = (path for parent in parents for path in files_under(parent, _MODULAR))
        return [os.path.join(self.home(), "copilot-instructions.md"), *modular]


def has_ended(result: str) -> bool:
    return bool(re.search(_STATUS, result[-200:]))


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
            is_reply = at(row, "type") == "assistant.message"
            is_final = is_reply and not at(row, "data", "toolRequests")
            return text_at(row, "data", "content") if is_final else ""
    return ""


HOST = Copilot()
