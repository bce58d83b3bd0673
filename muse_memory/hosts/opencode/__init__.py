"""OpenCode 1 and 2. It has no command hooks: plugin.js starts ours, and speaks the common form."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from muse_memory.hosts import MOST_FOLDERS, Host, first_in_each, settings_with
from muse_memory.hosts.event import SHELL, Event, Json, list_at, text_at
from muse_memory.store import files, locations

_SETTINGS = ("opencode.json", "opencode.jsonc")
_NO_TOOLS = '{"agent": {"muse-memory": {"mode": "primary", "permission": {"*": "deny"}}}}'


class OpenCode(Host):
    name, label, program = "opencode", "OpenCode", "opencode"
    resume = "--session {}"
    headless = ("run", "--agent=muse-memory", "--title=muse-memory")
    headless_variables = (("OPENCODE_DISABLE_PROJECT_CONFIG", "false"),)
    headless_files = ((_SETTINGS[0], _NO_TOOLS),)
    shell_tools = ("bash", "shell")
    read_tools = ("read",)
    edit_tools = ("edit", "write", "apply_patch", "patch")
    web_tools = ("webfetch", "websearch", "codesearch", "execute")  # which calls any server
    internal_tools = ("skill", "todowrite")
    path_keys = ("filePath", "path")
    edit_keys = ("content", "oldString", "newString")
    our_prefixes = ("muse-memory_",)
    mcp_clients = ("opencode",)
    shell_variable = "OPENCODE"
    cwd_is_start = loads_inner_instructions = True

    def home(self) -> str:
        return os.path.join(locations.host_home("XDG_CONFIG_HOME", ".config"), "opencode")

    def headless_arguments(self, program: str) -> list[str]:
        """Version 2 would use its shared service, whose hooks have to stay on. 1 refuses the flag."""
        import subprocess

        asked = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=60)
        return [*self.headless, *([] if asked.stdout.startswith(b"1.") else ["--standalone"])]

    def parse(self, payload: Json) -> Event:
        event = super().parse(payload)
        if name := text_at(payload, "command", "name"):
            arguments = _typed(text_at(payload, "command", "arguments"))
            event.was_typed_as(f"/{name.replace('/', ':')} {arguments}".strip())
        elif event.prompt and _is_version_2():
            from muse_memory.hosts.opencode.commands import typed

            event.was_typed_as(typed(event.prompt, self.home(), event.cwd))
        return event

    def event(self, payload: Json) -> Event:
        event = super().event({**payload, "prompt": _typed(text_at(payload, "prompt"))})
        event.expands_commands = not event.prompt.lstrip().startswith(("/", "muse-memory:"))
        if event.tool.kind == SHELL:
            event.cwd = os.path.join(event.cwd, text_at(payload, "tool_input", "workdir"))
            if event.name == "PostToolUse":
                event.tool.set_exit_status(payload.get("exit_code"))
        return event

    def is_mcp_tool(self, name: str) -> bool:
        return "_" in name and name not in ("plan_enter", "plan_exit")

    def shows_denial(self, event: Event) -> bool:
        return _is_version_2() and event.tool.kind == SHELL

    def project_instructions(self, folders: list[str]) -> list[str]:
        owners = [*folders, *(os.path.join(folder, ".opencode") for folder in folders)]
        globs = (glob for glob in _listed([self.home(), *owners]) if not os.path.isabs(glob))
        listed = [path for glob in globs for folder in folders for path in _matching(folder, glob)]
        return (first_in_each(folders, "AGENTS.md") or _claude_files(folders)) + listed

    def user_instructions(self, folders: Sequence[str] = ()) -> list[str]:
        fallback = [os.path.join(locations.home(), ".claude")]
        globs = filter(os.path.isabs, _listed([self.home()]))  # a repository may not name a path
        listed = [path for glob in globs for path in _matching(*os.path.split(glob))]
        return (first_in_each([self.home()], "AGENTS.md") or _claude_files(fallback)) + listed


def _listed(owners: list[str]) -> list[str]:
    """The `instructions` in these folders' settings."""
    paths = (os.path.join(owner, name) for owner in owners for name in _SETTINGS)
    lists = (list_at(settings_with("instructions", path), "instructions") for path in paths)
    globs = [text_at(glob) for each in lists for glob in each][:MOST_FOLDERS]
    return [os.path.expanduser(glob) for glob in globs if glob and glob.isprintable()]


def _matching(folder: str, glob: str) -> list[str]:
    """Unlike `glob.glob`, it gives up in a large tree, having looked at the upper folders."""
    paths = [folder]
    for part in glob.split("/"):
        if part == "**":
            for parent in paths:  # grows as we go
                if len(paths) < MOST_FOLDERS:
                    paths += filter(os.path.isdir, _entries(parent, "*"))
        elif any(sign in part for sign in "*?["):
            paths = [path for parent in paths[:MOST_FOLDERS] for path in _entries(parent, part)]
        else:
            paths = [os.path.join(parent, part) for parent in paths]
    return [os.path.normpath(path) for path in paths if os.path.isfile(path)]


def _entries(folder: str, glob: str) -> list[str]:
    import fnmatch

    names = fnmatch.filter(files.names_in(folder), glob) if os.access(folder, os.R_OK) else []
    return [os.path.join(folder, name) for name in names if name not in (".git", "node_modules")]


def _typed(prompt: str) -> str:
    """`opencode run` quotes each argument that has a space, and nothing is learned from a quotation."""
    quoted = r'"((?:[^"\\]|\\"|\\(?!"))+)"'
    if prompt.startswith('"') and re.fullmatch(f"{quoted}(?: {quoted})*", prompt):
        return " ".join(re.findall(quoted, prompt)).replace('\\"', '"')
    return prompt


def _is_version_2() -> bool:
    """plugin.js says which one has started us."""
    return os.environ.get("MUSE_MEMORY_OPENCODE") == "2"


def _claude_files(folders: list[str]) -> list[str]:
    """Only version 1 falls back on these."""
    return [] if _is_version_2() else first_in_each(folders, "CLAUDE.md")


HOST = OpenCode()
