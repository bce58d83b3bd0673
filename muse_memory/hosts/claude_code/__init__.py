"""Claude Code."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from muse_memory.hosts import Host, all_in_each, files_under, settings_with
from muse_memory.hosts.event import BY_HAND, SHELL, Event, Json, at, list_at, text_at
from muse_memory.shortcut import START_VARIABLES
from muse_memory.store import locations

_AUTOMATIC_SOURCES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
_REFUSED = (
    "The user doesn't want",
    "Permission to use ",
    "Permission for this tool use was denied",
)
# On the first line, and not after "Permission to use", which goes on to quote the command.
_REASON = r"(?:The user doesn't want|Permission for this)[^\n]* [Tt]he user said:\n"
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


class ClaudeCode(Host):
    name, label, program = "claude-code", "Claude Code", "claude"
    resume = "--resume {}"
    headless = ("-p", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
    # Without the first, it would send along any file that a logged prompt names with an @.
    headless_variables = (("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"), ("CLAUDE_CODE_SAFE_MODE", "1"))
    shell_tools = ("Bash", "PowerShell")
    edit_tools = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    web_tools = ("WebFetch", "WebSearch", "ReadMcpResourceTool")
    internal_tools = ("Skill", "ToolSearch", "TodoWrite")
    idle_tools = ("Glob", "Grep", "LS", "Agent", "Task")
    success_cues = ('"stdout":',)
    failure_cues = ("backgroundtaskid", '"interrupted":true')
    path_keys = ("file_path", "notebook_path", "path")
    our_prefixes = ("mcp__plugin_muse-memory_memory__", BY_HAND)
    mcp_call_id = "claudecode/toolUseId"
    plugin_variable = "CLAUDE_PLUGIN_ROOT"
    shell_variable = "CLAUDECODE"
    instruction_names = (*_INSTRUCTIONS, "AGENTS.md", ".claude/rules")
    import_depth = 4
    imports_above_start = False
    loads_inner_instructions = True
    transcripts = ("projects/*/*.jsonl",)

    def home(self) -> str:
        return locations.host_home("CLAUDE_CONFIG_DIR", ".claude")

    def parse(self, payload: Json) -> Event:
        event = super().parse(payload)
        event.start = os.environ.get(START_VARIABLES[self.name], "")  # `cwd` follows the agent's cd
        event.takes_approval |= event.name == "PreToolUse"
        return event

    def event(self, payload: Json) -> Event:
        event = super().event(payload)
        if event.source in _AUTOMATIC_SOURCES:
            event.disown_prompt()
        response = payload.get("tool_response")
        places = (("stdout",), ("stderr",), ("file", "content"), ("result",))
        parts = [event.tool.output, *(text_at(response, *keys) for keys in places)]
        event.tool.output = "\n".join(filter(None, parts))
        if at(response, "backgroundTaskId") or at(response, "interrupted"):
            event.tool.succeeded = False
        tool = event.tool
        # A command's error opens with its status. Another server's could be worded as anything.
        is_free_text = tool.is_outside and tool.kind != SHELL
        if tool.failed and tool.output.startswith(_REFUSED) and not is_free_text:
            said = re.match(_REASON, tool.output)
            tool.refuse(tool.output[said.end() :].partition("\n\nNote: ")[0] if said else "")
        return event

    def added_text(self, given: object) -> str:
        added = map(super().added_text, list_at(given, "edits") or [given])
        return text_at(given, "new_source") or "\n".join(filter(None, added))

    def shows_denial(self, event: Event) -> bool:
        return True

    def mcp_start(self, client: str, meta: Json) -> str | None:
        start = os.environ.get("CLAUDE_PROJECT_DIR")
        is_its_call = client.startswith("claude") or (not client and self.mcp_call_id in meta)
        return (start or os.getcwd()) if is_its_call else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        own = all_in_each(folders, *_INSTRUCTIONS)
        return (own or all_in_each(folders, "AGENTS.md", ".claude/AGENTS.md")) + _rules(folders)

    def user_instructions(self, folders: Sequence[str] = ()) -> list[str]:
        # It also looks above the checkout, but not into the one that holds a worktree of its own.
        worktrees = os.path.join(os.sep, ".claude", "worktrees", "")
        folder = "".join(folders[:1]).partition(worktrees)[0]
        above = []
        while folder != (folder := os.path.dirname(folder)):
            above.append(folder)
        rules = files_under(os.path.join(self.home(), "rules"), ".md")
        found = [os.path.join(self.home(), "CLAUDE.md"), *rules]
        return list(dict.fromkeys([*found, *all_in_each(above, *_INSTRUCTIONS), *_rules(above)]))

    def own_memory(self, root: str) -> str:
        user = os.path.join(self.home(), "settings.json")
        shared, local = (os.path.join(root, ".claude", f"settings{x}.json") for x in ("", ".local"))
        is_on = _setting("autoMemoryEnabled", user, shared, local) is not False
        switch = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower()
        if switch in ("1", "true", "yes", "on") or not is_on:
            return ""
        usual = os.path.join(self.home(), "projects", re.sub("[^A-Za-z0-9]", "-", root), "memory")
        chosen = text_at(_setting("autoMemoryDirectory", user, local)).replace("\0", "")
        return os.path.join(os.path.expanduser(chosen) or usual, "MEMORY.md")


def _setting(key: str, *paths: str) -> object:
    """From the last file that has it."""
    values = (at(settings_with(key, path), key) for path in reversed(paths))
    return next((value for value in values if value is not None), None)


def _rules(folders: list[str]) -> list[str]:
    parents = (os.path.join(folder, ".claude", "rules") for folder in folders)
    return [path for parent in parents for path in files_under(parent, ".md")]


HOST = ClaudeCode()
