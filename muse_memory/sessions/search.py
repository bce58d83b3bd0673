"""Finding turns in the session log, by their words and their dates."""

from __future__ import annotations

import re
import time
from collections.abc import Collection
from contextlib import closing

from muse_memory.search.query import period_named
from muse_memory.search.terms import terms
from muse_memory.search.word_lists import STOPWORDS
from muse_memory.store import turns
from muse_memory.store.turn_index import TurnIndex
from muse_memory.store.turns import Turn
from muse_memory.workspace.scopes import Workspace

CANDIDATES, MOST_WORDS = 60, 24
# These ask about the past, and do not say about what.
_ASKING = frozenset(
    """remember recall earlier ago back again session sessions ever end ended today yesterday last
    past day days week weeks month months year""".split()
)


def find(
    ws: Workspace,
    query: str,
    limit: int,
    *,
    period: tuple[float, float] | None = None,
    hosts: Collection[str] = (),
    other_than: str = "",
) -> list[Turn]:
    """Best first, from `hosts` or else any, and not from the session `other_than`."""
    said = query[:2000]
    meant = period_named(said, time.time())  # people misremember, so it only favours its turns
    found = (word for word in re.findall(r"[^\W_]+", _searchable(said).lower()) if len(word) > 1)
    words = [w for w in dict.fromkeys(found) if w not in STOPWORDS | _ASKING][:MOST_WORDS]
    if not (ws.keeps_log and turns.any_in(ws.project.id)):
        return []
    if words:
        ranked = _ranked(ws, words, meant, CANDIDATES * (20 if period else 1))
    else:
        days = period or meant
        ranked = turns.between(ws.project.id, *days, CANDIDATES) if days else []
    start, end = period or (0, float("inf"))
    wanted = (t for t in ranked if start <= t.time < end and (not hosts or t.host in hosts))
    distinct: dict[tuple[str, str], Turn] = {}
    for turn in wanted:
        if turn.session != other_than and (turn.prompt or turn.reply):
            distinct.setdefault((turn.mark, turn.reply[:80]), turn)
    return list(distinct.values())[:limit]


def _ranked(
    ws: Workspace, words: list[str], meant: tuple[float, float] | None, limit: int
) -> list[Turn]:
    with closing(TurnIndex(ws.project.id, _searchable, ws.caller.deadline - 0.5)) as index:
        best = index.best(words, limit)
    scores = {}
    for number, (score, shared) in best.items():
        if shared >= min(2, (len(words) + 1) // 2) and (turn := turns.by_number(number)):
            is_then = meant and meant[0] <= turn.time <= meant[1]
            scores[turn.id] = score * (1 + shared / len(words)) * (1.3 if is_then else 1), turn
    return [turn for _, turn in sorted(scores.values(), key=lambda each: (-each[0], -each[1].time))]


def _searchable(text: str) -> str:
    """With the parts of each camelCase name, and the words of a script that has no spaces."""
    names = re.findall(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b", text)
    unspaced = [] if text.isascii() else re.findall("[\u0e00-\u0eff\u3040-\ud7af]+", text)
    return " ".join([text, re.sub("(?=[A-Z])", " ", " ".join(names)), *terms(" ".join(unspaced))])
