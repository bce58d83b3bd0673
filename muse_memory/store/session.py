"""What the hooks of one session remember between events. Losing it only repeats an injection."""

from __future__ import annotations

from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ABANDONED_DAYS = 7


class Session:
    def __init__(self, session_id: str) -> None:
        self.id = session_id
        self._path = locations.state_path("sessions", files.fingerprint(session_id) + ".json")
        self.state = self._read()
        self._as_read = {key: repr(value) for key, value in self.state.items()}

    def _read(self) -> dict[str, Any]:
        try:
            return files.read_json(self._path) if self.id else {}
        except OSError:
            return {}

    def part(self, name: str) -> dict[str, Any]:
        """A dictionary that is kept with the session."""
        if not isinstance(self.state.get(name), dict):
            self.state[name] = {}
        part: dict[str, Any] = self.state[name]
        return part

    def save(self) -> None:
        """Write only the parts that changed: hooks for parallel tool calls overlap."""
        changed = {k: v for k, v in self.state.items() if repr(v) != self._as_read.get(k, "{}")}
        if changed and self.id:
            files.write_json(self._path, {**self._read(), **changed})

    def drop(self) -> None:
        self.state = {}
        files.remove(self._path)
