"""Running one API call: check its arguments, open the workspace, and turn failure into a status."""

from __future__ import annotations

import inspect
from typing import Any

from muse_memory.admin.open_workspace import open_workspace
from muse_memory.dry_run import DryRun
from muse_memory.errors import BusyError, ConflictError, UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.text import encodable
from muse_memory.to_json import as_json
from muse_memory.topics import catalog
from muse_memory.ui.routes import ROUTES, Route
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import BY_USER, Caller

LONGEST_PREVIEW = 500_000  # characters; the diff of an import holds every new note whole
_TYPES = {"str": str, "int": int, "bool": bool, "list[str]": list}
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
    except OSError as error:
        problem = f"{error.filename or 'cannot go on'}: {error.strerror or error}"
        return 500, {"error": f"{problem}; check the path, its permissions and the free space"}
    except Exception as error:  # the server outlives any one call
        log = diagnostics.report("ui", error)
        return 500, {"error": f"unexpected {type(error).__name__}; see {log}"}


def _run(start: str, route: Route, given: dict[str, Any], *, writes: bool) -> dict[str, Any]:
    project = _typed("project", "str", given.pop("project", ""))
    dry_run = writes and _typed("dry_run", "bool", given.pop("dry_run", False))
    arguments = _checked(route, given)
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


def _checked(route: Route, given: dict[str, Any]) -> dict[str, Any]:
    """A route's signature is its schema."""
    wanted = dict(list(inspect.signature(route).parameters.items())[1:])
    for name in given.keys() - wanted.keys():
        known = ", ".join(wanted) or "none"
        raise UsageError(f"{name[:40]!r} is not an argument; there are: {known}")
    for name, parameter in wanted.items():
        if parameter.default is parameter.empty and name not in given:
            raise UsageError(f"{name} is required")
    return {name: _typed(name, wanted[name].annotation, value) for name, value in given.items()}


def _typed(name: str, annotation: str, value: Any) -> Any:
    kind = annotation.removesuffix(" | None")
    if kind == "int" and isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)  # from a query string
    if type(value) is not _TYPES[kind]:
        raise UsageError(f"{name} must be of type {kind}")
    if isinstance(value, list):
        return [_typed(f"each of {name}", "str", item) for item in value]
    return encodable(value) if isinstance(value, str) else value
