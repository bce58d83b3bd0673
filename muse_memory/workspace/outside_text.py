"""Whether a session has read the web, so that such text cannot become a rule unreviewed.

A host does not tell the MCP server which session is calling. So a session that has read the web,
or another server's tool, leaves a mark in the project. The mark counts until that session ends,
or is idle while another takes a turn.
"""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.store import files
from muse_memory.store.project_state import path_in
from muse_memory.workspace.session import LONGEST_TURN, Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_FOLDER = "read-outside"
_WORKING, _IDLE = b"working", b"resting"


def is_instruction(fields: Mapping[str, Any]) -> bool:
    """Whether later sessions would be told to follow a topic that is saved with these fields."""
    from muse_memory.extract.signals import kind_of
    from muse_memory.search.entry import RULE_KINDS

    tags, importance = fields.get("tags") or (), fields.get("importance") or 0
    if not (isinstance(tags, (list, tuple)) and isinstance(importance, int)):
        return True  # sent as text, which the server may read as a rule
    kinds = (fields.get("kind"), kind_of(str(fields.get("text", ""))), *tags)
    is_rule = any(str(kind).strip().lower() in RULE_KINDS for kind in kinds)
    return is_rule or importance == 5 or any(map(fields.get, ("pinned", "key", "guard")))


def _mark(project_id: str, session: Session) -> str:
    return path_in(project_id, _FOLDER, files.fingerprint(session.id))


def _marks(project_id: str) -> list[str]:
    return [path_in(project_id, _FOLDER, n) for n in files.names_in(path_in(project_id, _FOLDER))]


def note_working(project_id: str, session: Session) -> None:
    for path in () if is_dry_run() else _marks(project_id):
        if files.age(path) > LONGEST_TURN or files.read_bytes(path) == _IDLE:
            files.remove(path)
    if session.read_outside:
        files.write(_mark(project_id, session), _WORKING)


def note_idle(project_id: str, session: Session) -> None:
    if session.read_outside:
        files.write(_mark(project_id, session), _IDLE)


def note_ended(project_id: str, session: Session) -> None:
    if session.read_outside:
        files.remove(_mark(project_id, session))


def was_read(project_id: str) -> bool:
    return any(files.age(path) < LONGEST_TURN for path in _marks(project_id))
