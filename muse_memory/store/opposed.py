"""The pairs of opposite rules that stand in one checkout. It holds names and ids, and no text."""

from __future__ import annotations

from muse_memory.record import Record
from muse_memory.store import files, locations


class Pair(Record):
    id: str = ""
    one: str = ""  # a topic's ref
    other: str = ""  # another's, or an instruction file as ./PATH
    said: list[str] = []  # the ids of the two statements
    is_allowed: bool = False  # someone has chosen to keep both


class Opposed(Record):
    state: str = ""  # of the topics and instruction files, when comparing began
    files: list[str] = []  # the instruction files, of any host, that were read then
    compared: int = 0  # how many rules, newest first
    pairs: list[dict[str, object]] = []


def _path(project_id: str, root: str) -> str:
    return locations.state_path("scopes", project_id, f"opposed-{files.fingerprint(root)}.json")


def load(project_id: str, root: str) -> Opposed:
    return Opposed(**files.read_json(_path(project_id, root)))


def save(project_id: str, root: str, record: Opposed) -> None:
    files.write_json(_path(project_id, root), record.as_json())


def pairs_in(record: Opposed) -> list[Pair]:
    return [Pair(**fields) for fields in record.pairs]


def allow(project_id: str, root: str, pair_id: str) -> None:
    record = load(project_id, root)
    record.pairs = [
        {**p, "is_allowed": True} if p.get("id") == pair_id else p for p in record.pairs
    ]
    save(project_id, root, record)
