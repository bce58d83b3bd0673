"""Search by meaning, where the user has named an embedding server. Hooks never come here."""

from __future__ import annotations

import statistics
import time
from typing import TYPE_CHECKING

from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.search.rank import rarity

if TYPE_CHECKING:
    from muse_memory.search.matches import Search
    from muse_memory.search.vectors import Embedder
    from muse_memory.workspace.scopes import Workspace

QUERY_SECONDS = 3.0
CHECK_SECONDS = 60.0  # for `doctor`, which can wait for a model to load
CATCH_UP_SECONDS = 2.0
# What the closest topic gains, in words that occur in one topic alone.
RARE_WORDS = 4.0
CLOSEST = 20
# No model gives related texts a cosine as low as this.
UNRELATED = 0.15


def embedder_for(ws: Workspace) -> Embedder | None:
    if not (ws.config["embedding_url"] and ws.config["embedding_model"]):
        return None
    from muse_memory.search.vectors import Embedder

    return Embedder(ws.config["embedding_url"], ws.config["embedding_model"])


def add_by_meaning(ws: Workspace, search: Search, query: str) -> None:
    """Add the topics that are close in meaning. If the server fails, the search stays as it is."""
    if not (query.strip() and (embedder := embedder_for(ws))):
        return
    from muse_memory.search.vectors import Vectors

    try:
        [asked] = embedder.embed([embedder.query_prefix + redact(query)[:2000]], QUERY_SECONDS)
    except UserError:
        return
    deadline, found = time.monotonic() + CATCH_UP_SECONDS, []
    for index in search.indexes:
        vectors = Vectors(index, embedder)
        try:
            vectors.catch_up(deadline)
        except UserError:
            deadline = 0
        found += [(cosine, index, path) for path, cosine in vectors.similarities(asked).items()]
    found.sort(key=lambda row: -row[0])
    # Models differ in what they give unrelated texts, so closeness counts from the usual cosine.
    usual = statistics.median(row[0] for row in found) if len(found) > 4 else 0
    worth = RARE_WORDS * rarity(1, len(found))
    for cosine, index, path in found[:CLOSEST]:
        if cosine > max(usual, UNRELATED) and (hit := search.hit_at(index, path)):
            hit.semantic_boost = worth * (cosine - usual) / (found[0][0] - usual)
    search.sort()


def embed_all(ws: Workspace) -> str:
    """Embed every topic that is not yet. Returns what went wrong, if anything did."""
    if embedder := embedder_for(ws):
        from muse_memory.search.vectors import Vectors

        refused = {}
        try:
            for scope in ws.scopes():
                vectors = Vectors(ws.index(scope), embedder)
                vectors.catch_up(float("inf"))
                refused.update({scope.ref(path): why for path, why in vectors.refused.items()})
        except UserError as error:
            return f"topics were not embedded: {error}"
        if refused:
            more = f" and {len(refused) - 5} more" if len(refused) > 5 else ""
            return f"not embedded: {', '.join(list(refused)[:5])}{more} ({min(refused.values())})"
    return ""
