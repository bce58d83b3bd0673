"""When learning was off, by a command or in a settings file. What was said then is never learned.

The periods lie in files, because they have to hold even if the database is lost.
"""

from __future__ import annotations

import os
import time

from muse_memory.config import Config
from muse_memory.store import database, files, locations, records
from muse_memory.store.project_state import path_in, settings_path

Period = tuple[float, float]


def known(config: Config, project: str) -> list[Period]:
    periods = _paired(switch_moments(project))
    folder = path_in(project, "switched")
    own = [os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(".json")]
    for record in (_record_of(project, locations.user_config()), *own):
        if found := files.read_json(record, file=str, moments=list):
            moments = _brought_up_to_date(config, project, record, found["file"], found["moments"])
            periods += _paired(moments)
    return periods


def suspected(config: Config, project: str) -> list[Period]:
    """A settings file changed while no hook ran, so nothing shows what it said meanwhile."""
    note_settings(config, project)
    seen = (records.SETTINGS_SEEN.get(owner, path) for owner, path in _watched(config, project))
    return [(start, end) for record in seen for start, end in record.get("periods", ())]


def note_settings(config: Config, project: str) -> None:
    for owner, path in _watched(config, project):
        seen = records.SETTINGS_SEEN.get(owner, path)
        # A file that has come and gone again has changed its folder.
        stamp = files.stamp_at(path) or files.stamp_at(os.path.dirname(path))
        if stamp == seen.get("stamp"):
            continue
        periods = seen.get("periods", [])
        if seen:
            changed = _last_changed(path) + 0.02  # a file's clock ticks more coarsely than ours
            heard = "SELECT logged FROM turns WHERE logged < ? AND time = logged ORDER BY logged DESC LIMIT 1"
            periods.append([max(seen["time"], database.value(heard, changed) or 0), changed])
        now = {"stamp": stamp, "time": time.time(), "periods": periods[-200:]}
        records.SETTINGS_SEEN.put(owner, path, now)


def _watched(config: Config, project: str) -> list[tuple[str, str]]:
    """The user's file holds for every project, whichever of them noticed."""
    user, repository, _ = config.paths
    return [("", user), (project, repository)]


def note_off(config: Config, project: str) -> None:
    """Record that a settings file has had learning off since it was written."""
    for path in config.off_in:
        if path == settings_path(project) and len(switch_moments(project)) % 2:
            continue
        record = _record_of(project, path)
        moments = files.read_json(record, file=str, moments=list).get("moments", [])
        if len(moments) % 2 == 0 and os.path.exists(path):
            _save(record, path, [*moments, min(os.path.getmtime(path), time.time())])


def switch_moments(project: str) -> list[float]:
    """When the commands switched it off, then on, then off..."""
    return list(files.read_json(path_in(project, "switched.json"), moments=list).get("moments", []))


def note_switch(project: str, *, enabled: bool) -> None:
    if len(moments := switch_moments(project)) % 2 == enabled:
        files.write_json(path_in(project, "switched.json"), {"moments": [*moments, time.time()]})


def _save(record: str, path: str, moments: list[float]) -> None:
    try:
        files.write_json(record, {"file": path, "moments": moments})
    except OSError:
        pass  # a read-only store, which learns nothing anyway


def _brought_up_to_date(
    config: Config, project: str, record: str, path: str, moments: list[float]
) -> list[float]:
    """A period is closed only here, which keeps that off the hooks' usual path."""
    if len(moments) % 2 == 0:
        return moments
    if path in config.off_in:  # `on` has overruled it for this project
        return [*moments, _last_changed(settings_path(project))]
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


def _paired(moments: list[float]) -> list[Period]:
    """A transcript's times are read to the second, so a period starts at a whole one."""
    return list(zip(map(int, moments[::2]), [*moments[1::2], float("inf")]))


def _record_of(project: str, config: str) -> str:
    if config == locations.user_config():
        return locations.state_path("switched.json")
    return path_in(project, "switched", files.fingerprint(config) + ".json")
