"""Running one API call: check its arguments, open the workspace, and turn failure into a status."""

from __future__ import annotations

import inspect
from typing import Any

from muse_memory.admin.open_workspace import open_workspace
from muse_memory.arguments import checked_arguments, checked_value
from muse_memory.dry_run import DryRun
from muse_memory.errors import BusyError, ConflictError, UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.to_json import as_json
from muse_memory.topics import catalog
from muse_memory.ui.routes import ROUTES, Route
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import BY_USER, Caller

LONGEST_PREVIEW = 500_000  # characters; the diff of an import holds every new note whole
_RULES: dict[str, dict[str, Any]] = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "bool": {"type": "boolean"},
    "list[str]": {"type": "array", "items": {"type": "string"}},
}
_STATUSES = {UsageError: 400, ConflictError: 409, BusyError: 503}


def answer(start: str, method: str, name: str, given: dict[str, Any]) -> tuple[int, object]:
    """(HTTP status, JSON). Whoever has the token is the user."""
    if (method, name) not in ROUTES:
        if methods := [known for known, other in ROUTES if other == name]:
            return 405, {"error": f"/api/{name} takes {' or '.join(methods)}"}
        return 404, {"error": "there is no such call"}
    try:
        return 200, _run(start, ROUTES[method, name], given, writes=method == "POST")
    except UserError as error:
        return _STATUSES.get(type(error), 422), {"error": redact(str(error)), **error.details}
    except Exception as error:  # the server outlives any one call
        return 500, {"error": str(diagnostics.explained("ui", error))}


def _run(start: str, route: Route, given: dict[str, Any], *, writes: bool) -> dict[str, Any]:
    project = checked_value("project", _RULES["str"], given.pop("project", ""))
    dry_run = writes and checked_value("dry_run", _RULES["bool"], given.pop("dry_run", False))
    arguments = checked_arguments(_schema(route), given)
    if arguments.get("revision") == "":
        raise UsageError("revision is required; /api/topic gives it")
    changes: list[str] = []
    caller = Caller(BY_USER, wants_pointers=False, on_change=lambda c: changes.append(c.id))
    start = catalog.directory_of(project) if project else start
    with DryRun(dry_run) as preview, open_workspace(start, caller) as ws:
        result: dict[str, Any] = as_json(route(ws, **arguments))
    if dry_run:
        diff = preview.diff[:LONGEST_PREVIEW]
        return {**result, "diff": diff, "diff_is_cut": diff != preview.diff}
    return {**result, "change": changes[-1] if changes else None} if writes else result


def _schema(route: Route) -> dict[str, Any]:
    """From its signature, after the workspace."""
    _, *wanted = inspect.signature(route).parameters.values()
    rules = {each.name: _RULES[each.annotation.removesuffix(" | None")] for each in wanted}
    return {"properties": rules, "required": [p.name for p in wanted if p.default is p.empty]}
