"""Fitting work notes and the memory bank, which are long, into a digest of short rules."""

from __future__ import annotations

from muse_memory.recall.candidates import Candidate
from muse_memory.search.entry import BANK, HANDOFF
from muse_memory.search.render import cut_evenly, divide_room
from muse_memory.workspace.scopes import Workspace

WORK_SHARE = 0.4  # of the digest, however many rules there are
SHORTEST_TEXT = 80
_PAGE_ORDER = ("brief", "active", "progress", "system", "tech", "product")


def fit_pages(
    ws: Workspace, standing: list[Candidate], earlier: list[Candidate], room: int
) -> list[Candidate]:
    """Facts, work notes, the other standing topics, the bank, then what a compaction dropped."""
    # A repository's note does not get ahead of the user's own rules.
    own = [each for each in standing if not each.scope.shared]
    work = [each for each in own if each.card.kind == HANDOFF]
    bank = sorted((each for each in standing if each.card.kind == BANK), key=_page_rank)
    facts = [each for each in own if each.card.is_fact and each not in work + bank]
    placed = {*work, *bank, *facts}
    rest = [candidate for candidate in standing if candidate not in placed]
    work.sort(key=lambda candidate: (bool(candidate.card.phase), -candidate.card.updated))
    room_for_work = int(room * WORK_SHARE)
    room -= _size(ws, facts, room)
    rules = _size(ws, rest, room)
    spare = room - rules - min(_size(ws, bank, room), room // 4)
    work, crowded_out = _divide_room(ws, work, min(room, max(room_for_work, spare)))
    room -= _size(ws, work, room) + rules
    bank, more = _divide_room(ws, bank, room - min(_size(ws, earlier, room), room // 3))
    return [*facts, *work, *rest, *bank, *earlier, *crowded_out, *more]


def _page_rank(candidate: Candidate) -> tuple[bool, list[bool]]:
    name = candidate.card.name.rpartition("/")[2]
    return candidate.scope.shared, [not name.startswith(word) for word in _PAGE_ORDER]


def _size(ws: Workspace, candidates: list[Candidate], room: int) -> int:
    """Counted only until it is clear that they do not all fit."""
    size = 0
    for candidate in candidates:
        if size > room:
            break
        size += len(candidate.framed(ws, candidate.text)) + 1
    return size


def _divide_room(
    ws: Workspace, candidates: list[Candidate], room: int
) -> tuple[list[Candidate], list[Candidate]]:
    """The leading candidates, cut so that each has its part of the room; and the others."""
    kept: list[Candidate] = []
    least = 0
    for candidate in candidates:
        frame = len(candidate.framed(ws, "")) + 1
        least += min(len(candidate.text), SHORTEST_TEXT)
        if frame + least > room:
            break
        room -= frame
        kept.append(candidate)
    for candidate, share in zip(kept, divide_room([len(each.text) for each in kept], room)):
        candidate.text = " ".join(cut_evenly(candidate.card.outline or [candidate.text], share))
    return kept, candidates[len(kept) :]
