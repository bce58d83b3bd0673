"""Codex CLI."""

from __future__ import annotations

import os
import re

from muse_memory.hosts import Host, first_in_each, text_with
from muse_memory.hosts.event import SHELL, Event, Json, at, last_lines, text_at
from muse_memory.record import parsed
from muse_memory.store import locations

_SANDBOX_STATE = "codex/sandbox-state-meta"
_SERVER_TABLE = r"""(?ms)^[ \t]*\[mcp_servers\.["']?memory["']?\](.*?)(?=^[ \t]*\[|\Z)"""
_OUR_SERVER = r"muse[-_]memory|mcp[/\\]+server\.py"
_FALLBACKS = "project_doc_fallback_filenames"
_CONTEXT_OPENINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_FEATURES = (
    "shell_tool hooks plugins apps multi_agent view_image image_generation goals sleep_tool"
    " tool_suggest memories"
)


class Codex(Host):
    name, label, program = "codex", "Codex", "codex"
    resume = "resume {}"
    headless = ("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only")
    # With nowhere to run, the one tool that no setting removes, apply_patch, reaches no file.
    headless_variables = (("CODEX_EXEC_SERVER_URL", "none"),)
    # Its terminal refuses a slash command that is not its own, and `$` opens a menu that takes Enter.
    command_prefix = "muse-memory:"
    read_tools = ()
    edit_tools = ("apply_patch",)
    web_tools = ("web_search", "webrun", "web.run", "read_mcp_resource")
    mcp_extensions = (_SANDBOX_STATE,)
    shell_variable = "CODEX_THREAD_ID"
    cwd_is_start = True
    instruction_names = ("AGENTS.override.md", "AGENTS.md")
    transcripts = ("sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")

    def home(self) -> str:
        return locations.host_home("CODEX_HOME", ".codex")

    def headless_arguments(self, program: str) -> list[str]:
        """Each server is switched off by name. `--disable` would fail on a feature that has gone."""
        text = text_with("mcp_servers", os.path.join(self.home(), "config.toml"))
        servers = re.findall(r"""(?m)^[ \t\[]*mcp_servers\.["']?([\w-]+)""", text)
        for table in re.findall(r"(?ms)^[ \t]*\[mcp_servers\](.*?)(?=^[ \t]*\[|\Z)", text):
            servers += re.findall(r"""(?m)^[ \t]*["']?([\w-]+)["']?(?:\.|\s*=\s*\{)""", table)
        off = [f"features.{name}" for name in _FEATURES.split()]
        off += [f"mcp_servers.{name}.enabled" for name in dict.fromkeys(servers)]
        off += ["agents.enabled", "tools.experimental_request_user_input.enabled"]
        return [*self.headless, *(f"-c{key}=false" for key in off), "-cweb_search=disabled", "-"]

    def parse(self, payload: Json) -> Event:
        event = super().parse(payload)
        if event.name == "PostToolUse" and event.tool.kind == SHELL and event.tool.id:
            event.tool.set_exit_status(_exit_status(event.transcript, event.tool.id))
        return event

    def event(self, payload: Json) -> Event:
        event = super().event(payload)
        event.expands_commands = False
        if event.prompt.lstrip().startswith(_CONTEXT_OPENINGS):
            # The last such heading, since the selection may hold one too.
            _, *requests = re.split(r"(?m)^## My request(?: for Codex)?:", event.prompt)
            event.prompt = requests[-1].strip() if requests else ""
        return event

    def has_other_memory_server(self, event: Event) -> bool:
        """Whether a configuration gives our server's name to another. A tool's name would not show."""
        folder, folders = event.cwd, [self.home()]
        while os.path.isabs(folder) and folder != os.path.dirname(folder):
            folders.append(os.path.join(folder, ".codex"))
            folder = os.path.dirname(folder)
        texts = (text_with("mcp_servers", os.path.join(each, "config.toml")) for each in folders)
        return any(
            re.search(r"(?m)^\s*(command|url)\s*=", table) and not re.search(_OUR_SERVER, table)
            for text in texts
            for table in re.findall(_SERVER_TABLE, text)
        )

    def shows_denial(self, event: Event) -> bool:
        return True

    def mcp_start(self, client: str, meta: Json) -> str | None:
        start = _start_directory(meta)
        return start if start or client.startswith("codex") else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        others: list[str] = []
        for owner in (self.home(), *(os.path.join(folder, ".codex") for folder in folders)):
            text = text_with(_FALLBACKS, os.path.join(owner, "config.toml"))
            if text and (listed := re.search(rf"(?m)^[ \t]*{_FALLBACKS}\s*=\s*\[([^\]]*)", text)):
                others = re.findall(r"""["']([^"',\n]+)["']""", re.sub("#.*", "", listed[1]))
        return first_in_each(folders, *self.instruction_names, *others)


def _exit_status(transcript: str, call: str) -> int | None:
    """The payload has none, but by now the command's row is near the end of the transcript."""
    for size in (32 * 1024, 1024 * 1024):
        for line in last_lines(transcript, size):
            if call.encode() in line and b'"CommandExecution"' in line:
                item = at(parsed(line), "payload", "item")
                if at(item, "id") == call and isinstance(at(item, "exit_code"), int):
                    return int(item["exit_code"])
    return None


def _start_directory(meta: Json) -> str:
    """The MCP server runs in the plugin cache, so the project comes with each call."""
    url = text_at(meta, _SANDBOX_STATE, "sandboxCwd")
    if url.startswith("file:"):
        from urllib.parse import urlsplit  # costly, and no hook comes here
        from urllib.request import url2pathname

        return url2pathname(urlsplit(url).path)
    workspaces = at(meta, "x-codex-turn-metadata", "workspaces")
    return url or (str(next(iter(workspaces), "")) if isinstance(workspaces, dict) else "")


HOST = Codex()
