"""What has become of a project's guards on this machine, by their keys.

It lies outside the topics, so no repository, import or sync can make a guard absolute or switch it off.
"""

from __future__ import annotations

from muse_memory.store import files, locations

ONCE, ABSOLUTE, OFF = "once", "absolute", "off"


def folder_of_compiled() -> str:
    return locations.state_path("guards", "")


class Choices:
    def __init__(self, project_id: str) -> None:
        self.path = locations.state_path("scopes", project_id, "guards.json")
        stored = files.read_json(self.path, modes=dict, overridden=dict, retired=dict)
        self.modes: dict[str, str] = stored.get("modes", {})  # the user's own
        self.overridden: dict[str, list[str]] = stored.get("overridden", {})  # in which sessions
        # In how many sessions a fix's error had been met when the command worked again.
        self.retired: dict[str, int] = stored.get("retired", {})

    def choose(self, key: str, mode: str) -> None:
        self.modes[key] = mode
        self.overridden.pop(key, None)
        self.save()

    def save(self) -> None:
        files.write_json(self.path, {k: v for k, v in vars(self).items() if k != "path"})
