"""Running one tool call: check its arguments, open the workspace, and turn failure into text."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from muse_memory import hosts
from muse_memory.admin import projects
from muse_memory.admin.open_workspace import open_workspace
from muse_memory.arguments import checked_arguments
from muse_memory.dry_run import DryRun
from muse_memory.errors import UsageError, UserError
from muse_memory.hosts.event import text_at
from muse_memory.mcp_server import tools
from muse_memory.mcp_server.definitions import worded_for_agent
from muse_memory.redaction import redact
from muse_memory.workspace import diagnostics, worktrees
from muse_memory.workspace.scopes import BY_AGENT, Caller, Workspace


def run(
    tool: dict[str, Any], given: Any, client: str, meta: dict[str, Any], directory: str
) -> tuple[str, bool]:
    """(text, whether it failed)."""
    host = ""
    try:
        arguments = _checked(tool["inputSchema"], given or {})
        try:
            host, start = hosts.mcp_caller(client, meta)
        except ValueError:  # a URL that is none
            host = start = ""
        if not (directory or start):
            raise UserError("the host did not name the project; upgrade it, or use the CLI")
        start = worktrees.of_call(text_at(meta, hosts.named(host).mcp_call_id), start)
        dry_run, caller = arguments.pop("dry_run", False), Caller(BY_AGENT, host)
        with DryRun(dry_run) as preview, open_workspace(directory or start, caller) as ws:
            if not ws.config["enabled"]:
                raise UserError("memory is switched off for this project")
            text = _call(ws, tool["name"], **arguments)
        diff = "" if arguments.get("action") == "import" else preview.diff  # far too long
        return f"Dry run; nothing was written.\n{text}\n{diff}" if dry_run else text, False
    except UserError as error:
        details = f"\n{json.dumps(error.details)}" if error.details else ""
        remedy = f"; {worded_for_agent(error.remedy, host)}" if error.remedy else ""
        return f"error: {redact(error.problem + remedy)}{details}", True
    except Exception as error:  # the server outlives any one call
        log = diagnostics.report(tool["name"], error)
        return f"error: {redact(str(error))[:300]}; see {log}", True


def _call(ws: Workspace, name: str, /, project: str = "", **arguments: Any) -> str:
    call: Callable[..., str] = getattr(tools, name)
    if not project:
        return call(ws, **arguments)
    with projects.reading(ws, project) as sibling:
        heading = f"From another project, {sibling.project.root}, which you may only read:"
        return f"{heading}\n{call(sibling, **arguments)}"


def _checked(schema: dict[str, Any], given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise UsageError("arguments must be an object")
    arguments = {name: value for name, value in given.items() if value is not None}
    arguments.pop("wait_for_previous", None)  # Gemini CLI adds it to every tool, for its own use
    return checked_arguments(schema, arguments)
