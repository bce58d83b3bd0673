"""When learning was off, by a command or in a settings file."""

from __future__ import annotations

import os
import time

from muse_memory.config import Config
from muse_memory.store import files, locations
from muse_memory.store.project_state import path_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.scopes import Workspace


def periods_off(ws: Workspace) -> list[tuple[float, float]]:
    """What was said in these is never mined from a transcript afterwards."""
    periods = _paired(switch_moments(ws))
    folder = os.path.dirname(_record_of(ws, ws.project_config))
    own = [os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(".json")]
    for record in (_record_of(ws, locations.user_config()), *own):
        if found := files.read_json(record, file=str, moments=list):
            periods += _paired(_brought_up_to_date(ws, record, found["file"], found["moments"]))
    return periods


def note_off(ws: Workspace) -> None:
    """Record that a settings file has had learning off since it was written."""
    for path in ws.config.off_in:
        if path == ws.private_config and len(switch_moments(ws)) % 2:
            continue
        record = _record_of(ws, path)
        moments = files.read_json(record, file=str, moments=list).get("moments", [])
        if len(moments) % 2 == 0 and os.path.exists(path):
            _save(record, path, [*moments, min(os.path.getmtime(path), time.time())])


def switch_moments(ws: Workspace) -> list[float]:
    """When the commands switched it off, then on, then off..."""
    return list(files.read_json(switch_record(ws), moments=list).get("moments", []))


def switch_record(ws: Workspace) -> str:
    return path_in(ws.project.id, "switched.json")


def _save(record: str, path: str, moments: list[float]) -> None:
    try:
        files.write_json(record, {"file": path, "moments": moments})
    except OSError:
        pass  # a read-only store, which learns nothing anyway


def _brought_up_to_date(ws: Workspace, record: str, path: str, moments: list[float]) -> list[float]:
    """A period is closed only here, which keeps that off the hooks' usual path."""
    if len(moments) % 2 == 0:
        return moments
    if path in ws.config.off_in:  # `on` has overruled it for this project
        return [*moments, _last_changed(ws.private_config)]
    if not Config(path).off_in:
        moments = [*moments, _last_changed(path)]
        _save(record, path, moments)
    return moments


def _last_changed(path: str) -> float:
    """A file that has gone changed its folder as it went."""
    while not os.path.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    status = os.stat(path)
    return max(status.st_mtime, status.st_ctime)


def _paired(moments: list[float]) -> list[tuple[float, float]]:
    """A transcript's times are read to the second, so a period starts at a whole one."""
    return list(zip(map(int, moments[::2]), [*moments[1::2], float("inf")]))


def _record_of(ws: Workspace, config: str) -> str:
    """The user's file holds for every project, whichever of them noticed."""
    if config == locations.user_config():
        return locations.state_path("switched.json")
    folder = path_in(ws.project.id, "switched")
    return os.path.join(folder, files.fingerprint(config) + ".json")
