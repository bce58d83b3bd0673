"""What the rest of the package may ask of a host."""

from __future__ import annotations

from muse_memory.hosts import output
from muse_memory.hosts.event import BY_HAND, READ, SHELL, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Host:
    """A host's folder has up to three modules, and overrides only where it differs.

    `__init__.py` has HOST, an instance of a subclass of this. Every hook loads it.
    `install.py` has INSTALLER, an `installer.Installer`: its manifests and plugin commands.
    `transcript.py` has READER, a `transcript.Reader`, if the host `keeps_transcripts`.

    The defaults are the common form: the payloads and output that most hosts share.
    """

    name = "common"  # as in NAMES, and the argument that its hooks are started with
    label = ""  # for people
    program = ""  # on PATH
    tools = {"Bash": SHELL, "Read": READ}  # the kind of each of its own tools that matters to us
    path_keys: tuple[str, ...] = ("file_path", "path")  # where a tool's input names its file
    mcp_prefix = "mcp__"  # what the name of any server's tool begins with
    our_prefixes: tuple[str, ...] = (BY_HAND,)  # and of ours: the plugin's first, by hand last
    mcp_extensions: tuple[str, ...] = ()  # experimental capabilities for our server to declare
    mcp_call_id = ""  # the key in a call's `_meta` for the id that its hooks were given
    command_prefix = "/"  # what a user types before the name of one of our commands
    context_bytes = output.CONTEXT_BYTES  # the most that a hook may tell the model
    import_depth = 0  # how far it follows `@path` in instruction files
    keeps_transcripts = False
    follows_pointers = False  # whether its agent has `read_memory`

    def parse(self, payload: dict[str, Any]) -> Event:
        """A live hook's payload, with our name for the event as `hook_event_name`.

        A host with other keys renames them first. Any value may be missing, or of any type.
        """
        return self.event(payload, self.our_prefixes)

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        """The part of parsing that transcripts share, so it reads no file and no variable."""
        return Event(self, payload, self.our_prefixes if prefixes is None else prefixes)

    def is_mcp_tool(self, name: str) -> bool:
        return name.startswith(self.mcp_prefix)

    def added_text(self, given: Any) -> str:
        """What an edit tool with this input adds to its file."""
        return ""

    def render(
        self,
        event: Event,
        context: list[str],
        notices: list[str],
        request: str,
        decision: output.Decision | None,
    ) -> bytes:
        """A hook's whole output, less what the host would refuse. See `output.render`."""
        return output.render(event.name, context, notices, request, decision, self.context_bytes)

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        """Where the session behind a tool call started ("" if unknown). None if it is another host's."""
        return None

    def project_instructions(self, folders: list[str]) -> list[str]:
        """The instruction files that it loads from these folders, which run from the root down."""
        return []

    def user_instructions(self) -> list[str]:
        """Those that it loads in every project. They need not exist."""
        return []

    def transcript_of(self, event: Event) -> str:
        """The path of the session's transcript, or ""."""
        return event.transcript if self.keeps_transcripts else ""
