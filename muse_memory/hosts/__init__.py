"""The coding agents that the plugin runs in. Nothing outside this folder knows their ways.

To add one, write a folder as `Host` describes, and put its name in NAMES.
"""

from __future__ import annotations

import json
import os
import re

from muse_memory.hosts.event import BY_HAND, Dialect, Event, Json, text_at
from muse_memory.record import parsed
from muse_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

NAMES = ("muse", "claude-code", "codex", "gemini", "opencode", "copilot")
ALLOW, DENY = "allow", "deny"
LONGEST_NOTICE = 1000
MOST_FOLDERS = 50  # searched for instruction files, before every tool call


class Decision:
    """Whether a tool call may run. The model reads the `reason` for a denial."""

    def __init__(self, behavior: str, reason: str = "") -> None:
        self.behavior = behavior
        self.reason = reason[:LONGEST_NOTICE]


class Host(Dialect):
    """A host's folder has up to three modules, and overrides only where it differs.

    `__init__.py` has HOST, an instance of a subclass of this. Every hook loads it.
    `install.py` has INSTALLER, an `installer.Installer`: its manifests and plugin commands.
    `transcript.py` has READER, a subclass of `transcript.Reader`, if the host has `transcripts`.

    The defaults are the common form: the payloads and output that most hosts share.
    """

    label = ""  # for people
    program = ""  # on PATH
    command_prefix = "/"  # what a user types before the name of one of our commands

    follows_pointers = False  # whether its agent has `read_memory`

    mcp_clients: tuple[str, ...] = ()  # what the name that it gives a server begins with
    mcp_extensions: tuple[str, ...] = ()  # experimental capabilities for our server to declare
    mcp_call_id = ""  # the key in a call's `_meta` for the id that its hooks were given
    plugin_variable = ""  # set for a plugin's hooks, and not for those that were wired by hand

    # For `shortcut`: tools that no hook has anything to say about, and in the payload after a
    # command, in lower case, what shows that it succeeded and what shows that it may not have.
    idle_tools: tuple[str, ...] = ()
    success_cues: tuple[str, ...] = ()  # with none, every call after a tool goes to the real hook
    failure_cues: tuple[str, ...] = ()

    shell_variable = ""  # set for the commands that its agent runs
    # Context on any other event voids the output, or forces another model turn.
    takes_context: tuple[str, ...] = (
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "SubagentStart",
    )
    # Claude Code takes 10,000 characters of context and Codex 10,000 bytes. Muse takes 16,384 bytes
    # of output, JSON escapes included. Measuring the escaped form keeps within all three.
    context_bytes = 9500

    instruction_names: tuple[str, ...] = ()  # it loads the first of these that a folder has
    import_depth = 0  # how far it follows `@path` in them
    resume = ""  # the arguments that open a session again, with {} for its id
    headless: tuple[str, ...] = ()  # those that answer standard input, with no tools and no hooks
    headless_variables: tuple[tuple[str, str], ...] = ()
    headless_files: tuple[tuple[str, str], ...] = ()  # names and texts, for its working directory
    imports_above_start = True  # whether it follows one out of the start directory unasked
    loads_inner_instructions = False  # a subfolder's too, once its agent reads a file there
    transcripts: tuple[str, ...] = ()  # globs, within `home()`

    def home(self) -> str:
        """The folder in which it keeps its own files."""
        return ""

    def headless_arguments(self, program: str) -> list[str]:
        """`headless`, with what depends on its settings or on the version at this path."""
        return list(self.headless)

    def parse(self, payload: Json) -> Event:
        """A live hook's payload, with our name for the event as `hook_event_name`.

        A host with other keys renames them first. Any value may be missing, or of any type.
        """
        event = self.event(payload)
        if event.tool.name.startswith(BY_HAND) and self.has_other_memory_server(event):
            event.tool.disown()
        return event

    def event(self, payload: Json) -> Event:
        """The part of parsing that transcripts share, so it reads no file and no variable."""
        return Event(self, payload)

    def has_other_memory_server(self, event: Event) -> bool:
        """Beside the plugin, a server that is called just "memory" is somebody else's."""
        return self.plugin_variable in os.environ

    def shows_denial(self, event: Event) -> bool:
        """Whether the user sees the whole reason for a denial, beside the call."""
        return False

    def render(
        self,
        event: Event,
        context: list[str],
        notices: list[str],
        request: str,
        decision: Decision | None,
    ) -> bytes:
        """A hook's whole output, less what the host would refuse.

        `context` is for the model, most important first; `notices` are for the user.
        A `request` keeps the agent from stopping until it has read it.
        With a denial, the last notice says the same as its reason.
        """
        if decision and decision.behavior == DENY and self.shows_denial(event) and not event.child:
            notices = notices[:-1]
        text = fitted(context, self.context_bytes) if event.name in self.takes_context else ""
        notice = "\n".join(notices)[:LONGEST_NOTICE]
        lines = self.with_notice(self.answer(event.name, text, request, decision), notice)
        return b"\n".join(map(_encoded, filter(None, lines)))

    def answer(self, event: str, context: str, request: str, decision: Decision | None) -> Json:
        specific: Json = {}
        if decision and event == "PermissionRequest":
            message = {"message": decision.reason} if decision.reason else {}
            specific["decision"] = {"behavior": decision.behavior, **message}
        elif decision and event == "PreToolUse":
            specific["permissionDecision"] = decision.behavior
            if decision.reason:
                specific["permissionDecisionReason"] = decision.reason
        if context:
            specific["additionalContext"] = context
        answer: Json = {"decision": "block", "reason": request} if request else {}
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event, **specific}
        return answer

    def with_notice(self, answer: Json, notice: str) -> list[Json]:
        """The objects to print, one on each line."""
        return [{**answer, "systemMessage": notice} if notice else answer]

    def mcp_start(self, client: str, meta: Json) -> str | None:
        """Where the session behind a tool call started ("" if unknown). None if it is another host's."""
        return os.getcwd() if client.startswith(self.mcp_clients) else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        """The instruction files that it loads from these folders, which run from the root down."""
        return first_in_each(folders, *self.instruction_names)

    def user_instructions(self, folders: Sequence[str] = ()) -> list[str]:
        """Those that it loads from outside the project with these folders. They need not exist."""
        return first_in_each([self.home()], *self.instruction_names)

    def own_memory(self, root: str) -> str:
        """The file of its own notes that it loads in the repository at `root`. It need not exist."""
        return ""

    def transcript_of(self, event: Event) -> str:
        """The path of the session's transcript, or ""."""
        return event.transcript if self.transcripts else ""


def named(name: str) -> Host:
    """Loads that host alone. Any other name gives one that speaks the common form."""
    if name not in NAMES:
        return Host()
    host: Host = __import__(f"{__name__}.{name.replace('-', '_')}", fromlist=["HOST"]).HOST
    return host


def every() -> list[Host]:
    return [named(name) for name in NAMES]


def named_or_every(name: str) -> list[Host]:
    return [named(name)] if name in NAMES else every()


def labels() -> str:
    """Of the hosts whose transcripts can be read."""
    *others, last = (host.label for host in every() if host.transcripts)
    return f"{', '.join(others)} or {last}"


def parse_event(name: str, payload: Json, host: str = "") -> Event:
    return named(host or _guess_sender(payload)).parse({**payload, "hook_event_name": name})


def _guess_sender(payload: Json) -> str:
    """For hooks that were wired by hand before launchers named their host. No new host needs it."""
    if "MUSE_PLUGIN_ID" in os.environ:
        return "muse"
    # The others pass their variables on to a host started from their shell, so ask the payload.
    if transcript := text_at(payload, "transcript_path"):
        if "rollout-" in os.path.basename(transcript):
            return "codex"
        return "muse" if transcript.endswith("session.jsonl") else "claude-code"
    if "PLUGIN_ROOT" in os.environ:
        return "codex"
    return "claude-code" if "CLAUDE_PLUGIN_ROOT" in os.environ else "muse"


def mcp_caller(client: str, meta: Json) -> tuple[str, str]:
    """(host, start directory) behind a tool call. Either is empty if it cannot be told."""
    for host in reversed(every()):  # the first goes by a variable, which others can inherit
        if (start := host.mcp_start(client, meta)) is not None:
            return host.name, start
    return "", os.getcwd()


def running_this_shell() -> str:
    """The host whose agent has started this process, if any."""
    return next((host.name for host in every() if host.shell_variable in os.environ), "")


def mcp_capabilities() -> Json:
    return {"tools": {}, "experimental": {name: {} for h in every() for name in h.mcp_extensions}}


def first_in_each(folders: list[str], *names: str) -> list[str]:
    """For each folder, the first of these files that it has."""
    paths = ((os.path.join(folder, name) for name in names) for folder in folders)
    return [path for each in paths if (path := next(filter(os.path.isfile, each), ""))]


def all_in_each(folders: Sequence[str], *names: str) -> list[str]:
    paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in names)
    return list(filter(os.path.isfile, paths))


def files_under(folder: str, ending: str) -> list[str]:
    walked = zip(range(MOST_FOLDERS), os.walk(folder))
    paths = (os.path.join(parent, name) for _, (parent, _, names) in walked for name in names)
    return sorted(path for path in paths if path.endswith(ending))


def text_with(word: str, path: str) -> str:
    """A settings file, if it has this word. Most do not, and need no parsing."""
    text = files.text_of(path)
    return text if word in text else ""


def settings_with(key: str, path: str) -> object:
    """Likewise for JSON, which may have comments and last commas. None without the key."""
    text = text_with(f'"{key}"', path)
    for extra in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[\]}])"):
        if text and parsed(text) is None:
            text = re.sub(rf'(?s)("(?:\\.|[^"\\])*"?)|{extra}', r"\1", text)
    return parsed(text)


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace")


def size_of(text: str) -> int:
    return len(_encoded(text))


def fitted(context: list[str], limit: int) -> str:
    """As many whole parts as fit in `limit` bytes, the first ones first."""
    parts: list[str] = []
    for part in filter(None, context):
        if size_of("\n".join([*parts, part])) <= limit:
            parts.append(part)
    return "\n".join(parts)
