"""A project's local state: guard choices and opposite rules."""

from __future__ import annotations

from muse_memory.record import Record
from muse_memory.store import files, locations

ONCE, ABSOLUTE, OFF = "once", "absolute", "off"  # how firm a guard is


def path_in(project_id: str, *name: str) -> str:
    return locations.state_path("scopes", project_id, *name)


def compiled_guards_folder() -> str:
    return locations.state_path("guards", "")


class _Stored(Record):
    """Two sessions that save at once may lose one's update."""

    def __init__(self, project_id: str, *name: str) -> None:
        self.path = path_in(project_id, *name)
        super().__init__(**files.read_json(self.path))

    def save(self) -> None:
        files.write_json(self.path, self.as_json())


class GuardChoices(_Stored):
    """By each guard's key. No repository, import or sync can make one absolute or switch it off."""

    modes: dict[str, str] = {}  # the user's own
    overridden: dict[str, list[str]] = {}  # in which sessions
    # In how many sessions a fix's error had been met when the command worked again.
    retired: dict[str, int] = {}

    def __init__(self, project_id: str) -> None:
        super().__init__(project_id, "guards.json")

    def choose(self, key: str, mode: str) -> None:
        self.modes[key] = mode
        self.overridden.pop(key, None)
        self.save()


class RulePair(Record):
    id: str = ""
    one: str = ""  # a topic's ref
    other: str = ""  # another's, or an instruction file as ./PATH
    said: list[str] = []  # the ids of the two statements
    is_allowed: bool = False  # someone has chosen to keep both


class OppositeRules(_Stored):
    """The pairs that stand in one checkout. It holds names and ids, and no text."""

    state: str = ""  # of the topics and instruction files, when comparing began
    files: list[str] = []  # the instruction files, of any host, that were read then
    compared: int = 0  # how many rules, newest first
    pairs: list[RulePair] = []

    def __init__(self, project_id: str, root: str) -> None:
        super().__init__(project_id, f"opposed-{files.fingerprint(root)}.json")
        self.pairs = [RulePair(**fields) for fields in self.pairs if isinstance(fields, dict)]

    def allow(self, pair_id: str) -> None:
        for pair in self.pairs:
            pair.is_allowed |= pair.id == pair_id
        self.save()
