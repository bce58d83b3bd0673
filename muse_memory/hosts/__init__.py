"""The coding agents that the plugin runs in. Nothing outside this folder knows their ways.

To add one, write a folder as `contract.Host` describes, and put its name in NAMES.
"""

from __future__ import annotations

import os

from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.event import Event

NAMES = ("muse", "claude-code", "codex", "gemini", "opencode", "copilot")


def named(name: str) -> Host:
    """Loads that host alone. Any other name gives one that speaks the common form."""
    if name not in NAMES:
        return Host()
    host: Host = __import__(f"{__name__}.{name.replace('-', '_')}", fromlist=["HOST"]).HOST
    return host


def every() -> list[Host]:
    return [named(name) for name in NAMES]


def labels() -> str:
    *others, last = (host.label for host in every())
    return f"{', '.join(others)} or {last}"


def parse_event(name: str, payload: dict[str, Any], host: str = "") -> Event:
    return named(host or _guess_sender(payload)).parse({**payload, "hook_event_name": name})


def _guess_sender(payload: dict[str, Any]) -> str:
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


def mcp_caller(client: str, meta: dict[str, Any]) -> tuple[str, str]:
    """(host, start directory) behind a tool call. Either is empty if it cannot be told."""
    for host in reversed(every()):  # the first goes by a variable, which others can inherit
        if (start := host.mcp_start(client, meta)) is not None:
            return host.name, start
    return "", os.getcwd()


def mcp_capabilities() -> dict[str, object]:
    wanted: dict[str, object] = {name: {} for host in every() for name in host.mcp_extensions}
    return {"tools": {}, "experimental": wanted}
