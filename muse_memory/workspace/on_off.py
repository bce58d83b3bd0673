"""Switching memory off and on for one project, without a trace in its repository."""

from __future__ import annotations

from muse_memory.config import Config
from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.store import files, locations, off_periods
from muse_memory.workspace.scopes import Workspace


def switch(ws: Workspace, *, enabled: bool) -> None:
    from muse_memory.workspace.write import store_locked

    if is_dry_run():
        if enabled != ws.config["enabled"]:
            would(f"Would switch memory {'on' if enabled else 'off'} for {ws.project.root}.")
        return
    with store_locked(ws):
        off_periods.note_switch(ws.project.id, enabled=enabled)
        settings = files.read_json(ws.private_config)
        settings.pop("enabled", None)
        # Say true only to overrule another file, so that a later `enabled: false` there still works.
        overrules = enabled and not Config(locations.user_config(), ws.project_config)["enabled"]
        if overrules or not enabled:
            settings["enabled"] = enabled
        files.write_json(ws.private_config, settings)


def require_on(ws: Workspace) -> None:
    if not ws.config["enabled"]:
        raise UserError("memory is switched off for this project; run: muse-memory on")
