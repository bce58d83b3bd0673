"""Whether the agent that is saving may have read the web, or another server's tool.

A host does not tell the MCP server which session is calling. So a session that has read such text
leaves a mark in the project, which counts until it ends, or rests while another takes a turn.
"""

from __future__ import annotations

import os

from muse_memory.dry_run import is_dry_run
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.session import Session

LONGEST_TURN = 6 * 3600
_WORKING, _RESTING = b"working", b"resting"


def _folder(project_id: str) -> str:
    return locations.state_path("scopes", project_id, "read-outside")


def _mark(project_id: str, session: Session) -> str:
    return os.path.join(_folder(project_id), files.fingerprint(session.id))


def _marks(project_id: str) -> list[str]:
    return [os.path.join(_folder(project_id), n) for n in files.names_in(_folder(project_id))]


def note_working(project_id: str, session: Session) -> None:
    for path in () if is_dry_run() else _marks(project_id):
        if files.age(path) > LONGEST_TURN or files.read_bytes(path) == _RESTING:
            files.remove(path)
    if session.read_outside:
        files.write(_mark(project_id, session), _WORKING)


def note_resting(project_id: str, session: Session) -> None:
    if session.read_outside:
        files.write(_mark(project_id, session), _RESTING)


def note_ended(project_id: str, session: Session) -> None:
    if session.read_outside:
        files.remove(_mark(project_id, session))


def was_read(project_id: str) -> bool:
    return any(files.age(path) < LONGEST_TURN for path in _marks(project_id))
