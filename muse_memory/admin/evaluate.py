"""Scoring recall and capture on labelled sets, by the code that the hooks run, in a scratch store.

A measure that has nothing to count is None, never 0.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple, Optional

from muse_memory.admin import eval_sets
from muse_memory.admin.doctor import sqlite_with_fts5
from muse_memory.admin.eval_sets import Collection, Row
from muse_memory.admin.scratch_project import scratch_project
from muse_memory.config import SHARED, Config
from muse_memory.learn import proposals
from muse_memory.recall import candidates, on_request
from muse_memory.recall.prompt import answer
from muse_memory.store import files
from muse_memory.text import decode
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

# A case or two under what the built-in set scores: they catch breakage, and prove no quality.
FLOORS = {
    "recall_top1": 0.7,
    "recall_at3": 0.75,
    "recall_injected": 0.6,
    "recall_silent": 0.5,
    "capture_precision": 0.7,
    "capture_recall": 0.5,
}
DEPTH = 3
Scores = dict[str, Optional[float]]  # by measure; None where no case measures it
_HIT = re.compile(r"(?m)^- \[[\w:-]+/(.+?\.md)\]")


class RecallScores(NamedTuple):
    collections: dict[str, Scores]
    all: Scores


class _Answer(NamedTuple):
    relevant: set[str]
    ranked: list[str]  # by `recall`
    injected: list[str]  # by the prompt hook
    chars: int
    baseline: list[str] | None


def smoke_check() -> tuple[Scores, bool]:
    """The scores, and whether each reaches its floor."""
    collection, messages = eval_sets.built_in()
    recall, capture = _recall_measures(_ask(collection)), _capture_measures(messages)
    scores = {
        "recall_top1": recall["hit@1"],
        "recall_at3": recall["hit@3"],
        "recall_injected": recall["injected"],
        "recall_silent": recall["silent"],
        "capture_precision": capture["filed_precision"],
        "capture_recall": capture["filed_recall"],
    }
    is_ok = all((scores[key] or 0) >= floor for key, floor in FLOORS.items())
    return {**scores, "prompts": recall["prompts"], "messages": capture["messages"]}, is_ok


def score_recall(directory: str) -> RecallScores:
    answers = {found.name: _ask(found) for found in eval_sets.collections(directory)}
    return RecallScores(
        collections={name: _recall_measures(rows) for name, rows in answers.items()},
        all=_recall_measures([row for rows in answers.values() for row in rows]),
    )


def score_capture(path: str) -> Scores:
    return _capture_measures(eval_sets.messages(path))


def _ask(collection: Collection) -> list[_Answer]:
    answers = []
    with scratch_project() as project, Workspace(project, Caller(BY_USER)) as ws:
        for name, data in collection.notes.items():
            files.write(os.path.join(ws.scope(SHARED).directory, name), data)
        for (prompt, relevant), baseline in zip(collection.prompts, _plain_bm25(collection)):
            context = candidates.block(answer(ws, prompt, {}).told)
            ranked = [hit.file for hit in on_request.recall(ws, prompt, DEPTH, count_use=False)]
            injected = list(dict.fromkeys(_HIT.findall(context)))
            answers.append(_Answer(set(relevant), ranked, injected, len(context), baseline))
    return answers


def _plain_bm25(collection: Collection) -> list[list[str] | None]:
    """For each prompt, FTS5's ranking of whole files on any of its words. None without FTS5."""
    if not sqlite_with_fts5():
        return [None] * len(collection.prompts)
    import sqlite3

    rankings: list[list[str] | None] = []
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE notes USING fts5(name UNINDEXED, text, tokenize = porter)")
        notes = [(name, decode(data)) for name, data in collection.notes.items()]
        db.executemany("INSERT INTO notes VALUES (?, ?)", notes)
        search = "SELECT name FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?"
        for prompt, _ in collection.prompts:
            query = " OR ".join(f'"{word}"' for word in sorted(_words(prompt)))
            rankings.append([name for (name,) in db.execute(search, (query or '""', DEPTH))])
    return rankings


def _recall_measures(rows: list[_Answer]) -> Scores:
    def hits(ranking: str, depth: int) -> float | None:
        pairs = ((row.relevant, getattr(row, ranking)) for row in rows if row.relevant)
        return _share(wanted & set(found[:depth]) for wanted, found in pairs if found is not None)

    sizes = [row.chars for row in rows if row.injected]
    return {
        "prompts": len(rows),
        "hit@1": hits("ranked", 1),
        "hit@3": hits("ranked", DEPTH),
        "injected": hits("injected", DEPTH),
        "silent": _share(not row.injected for row in rows if not row.relevant),
        "chars": round(sum(sizes) / len(sizes)) if sizes else None,
        "bm25_hit@1": hits("baseline", 1),
        "bm25_hit@3": hits("baseline", DEPTH),
    }


def _capture_measures(messages: list[Row]) -> Scores:
    rows = [_judged(message) for message in messages]
    durable = [row for row in rows if row["durable"]]
    junk = _share(row["filed"] and not row["durable"] for row in rows if row["typical"])
    return {
        "messages": len(rows),
        "filed_precision": _share(row["durable"] for row in rows if row["filed"]),
        "filed_recall": _share(row["filed"] for row in durable),
        "caught_precision": _share(row["durable"] for row in rows if row["caught"]),
        "caught_recall": _share(row["caught"] for row in durable),
        "on_span": _share(row["on_span"] for row in durable if row["caught"] and row["has_span"]),
        "junk": None if junk is None else round(100 * junk, 1),
    }


def _judged(message: Row) -> dict[str, bool]:
    config, role, span = Config(), message["role"], _words(message.get("span") or "")
    captures = proposals.explain(config, role, message["text"])[0]
    return {
        "durable": message["label"] == "durable",
        "typical": message.get("stratum", "random") == "random",
        "caught": bool(captures),
        "filed": any(capture["action"] == "file" for capture in captures),
        "has_span": bool(span),
        "on_span": any(
            len(span & _words(capture["text"])) >= len(span) / 2 for capture in captures
        ),
    }


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _share(outcomes: Iterable[object]) -> float | None:
    flags = list(map(bool, outcomes))
    return round(sum(flags) / len(flags), 3) if flags else None
