"""What filing did. Every Stop makes one, so it is a plain class and not a NamedTuple."""

from __future__ import annotations


class Report:
    def __init__(self) -> None:
        self.actions: dict[str, int] = {}
        self.files: list[str] = []
        self.learned: dict[str, str] = {}  # by REF
        self.superseded: list[str] = []
        self.change: str | None = None
        self.redacted = False
        self.proposals_held = self.proposals_expired = 0

    def count(self, action: str, ref: str = "") -> None:
        self.actions[action] = self.actions.get(action, 0) + 1
        if ref and ref not in self.files:
            self.files.append(ref)

    def _asdict(self) -> dict[str, object]:
        return vars(self)
