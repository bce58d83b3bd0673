"""Switching memory off and on for one project, without a trace in its repository."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from muse_memory.config import Config
from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.scopes import Workspace


def switch(ws: Workspace, *, enabled: bool) -> None:
    from muse_memory.workspace.write import store_locked

    if is_dry_run():
        if enabled != ws.config["enabled"]:
            would(f"Would switch memory {'on' if enabled else 'off'} for {ws.project.root}.")
        return
    with store_locked(ws):
        moments = _moments(ws)
        if len(moments) % 2 == enabled:
            files.write_json(_record(ws), {"moments": [*moments, time.time()]})
        settings = files.read_json(ws.private_config)
        settings.pop("enabled", None)
        # Say true only to overrule another file, so that a later `enabled: false` there still works.
        overrules = enabled and not _enabled_elsewhere(ws)
        if overrules or not enabled:
            settings["enabled"] = enabled
        files.write_json(ws.private_config, settings)


def periods_off(ws: Workspace) -> list[tuple[float, float]]:
    """What was said in these is never mined from a transcript afterwards."""
    periods = _paired(_moments(ws))
    folder = os.path.dirname(_record_of(ws, ws.project_config))
    own = [os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(".json")]
    for record in (_record_of(ws, locations.user_config()), *own):
        if found := files.read_json(record, file=str, moments=list):
            periods += _paired(_brought_up_to_date(ws, record, found["file"], found["moments"]))
    return periods


def note_off(ws: Workspace) -> None:
    """A settings file has learning off, and has had since it was written, if not before."""
    for path in ws.config.off_in:
        with suppress(OSError):
            record = _record_of(ws, path)
            moments = files.read_json(record, file=str, moments=list).get("moments", [])
            if len(moments) % 2 == 0:
                since = min(os.path.getmtime(path), time.time())
                files.write_json(record, {"file": path, "moments": [*moments, since]})


def _brought_up_to_date(ws: Workspace, record: str, path: str, moments: list[float]) -> list[float]:
    """A period is closed only here, which keeps that off the hooks' usual path."""
    if len(moments) % 2 == 0:
        return moments
    if path in ws.config.off_in:  # `on` has overruled it for this project
        return [*moments, _last_changed(ws.private_config)]
    config = Config()
    config.layer(path, trusted=True)
    if not config.off_in:
        moments = [*moments, _last_changed(path)]
        with suppress(OSError):
            files.write_json(record, {"file": path, "moments": moments})
    return moments


def _last_changed(path: str) -> float:
    """A file that has gone changed its folder as it went."""
    while not os.path.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return (
        max(os.path.getmtime(path), os.path.getctime(path)) if os.path.exists(path) else time.time()
    )


def _paired(moments: list[float]) -> list[tuple[float, float]]:
    return list(zip(moments[::2], [*moments[1::2], float("inf")]))


def _record_of(ws: Workspace, config: str) -> str:
    """The user's file holds for every project, whichever of them noticed."""
    if config == locations.user_config():
        return locations.state_path("switched.json")
    folder = os.path.join(os.path.dirname(ws.private_config), "switched")
    return os.path.join(folder, files.fingerprint(config) + ".json")


def _enabled_elsewhere(ws: Workspace) -> bool:
    config = Config()
    config.layer(locations.user_config(), trusted=True)
    config.layer(ws.project_config, trusted=False)
    return bool(config["enabled"])


def require_on(ws: Workspace) -> None:
    if not ws.config["enabled"]:
        raise UserError("memory is switched off for this project; run: muse-memory on")


def _moments(ws: Workspace) -> list[float]:
    """When it was switched off, then on, then off..."""
    return list(files.read_json(_record(ws), moments=list).get("moments", []))


def _record(ws: Workspace) -> str:
    return os.path.join(os.path.dirname(ws.private_config), "switched.json")
