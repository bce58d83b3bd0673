"""What filing proposals did. Not a NamedTuple, which every Stop would have to import."""

from __future__ import annotations


class FilingReport:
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

    @property
    def summary(self) -> str:
        """What accepting one proposal did."""
        if self.superseded and not self.files:
            return f"Archived {self.superseded[0]}."
        if not self.files:
            return (
                "Switched the guard off." if "switched-off" in self.actions else "Nothing changed."
            )
        said = f"Filed as {self.files[0]}"
        if "duplicate" in self.actions:
            said = f"{self.files[0]} says this already, so no topic was added"
        elif "resolved" in self.actions:
            said = f"Kept {self.files[0]}"
        replaced = f". It replaces {', '.join(self.superseded)}" if self.superseded else ""
        return f"{said}{replaced}.{' A credential in it was redacted.' if self.redacted else ''}"

    def _asdict(self) -> dict[str, object]:
        return vars(self)
