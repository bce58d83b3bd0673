"""A client for Ollama's `/api/embed`, or an OpenAI-style `/v1/embeddings`."""

from __future__ import annotations

import http.client
import json
import math
import threading
from array import array
from typing import Any
from urllib.parse import urlsplit

from muse_memory.errors import UserError

LARGEST_ANSWER = 32 * 1024 * 1024


class Embedder:
    def __init__(self, url: str, model: str) -> None:
        self.url, self.model = url, model
        # Nomic's models are trained with these, and Ollama does not add them.
        is_nomic = "nomic-embed" in model
        self.query_prefix = "search_query: " * is_nomic
        self.topic_prefix = "search_document: " * is_nomic

    def embed(self, texts: list[str], seconds: float) -> list[array[float]]:
        """A vector of length 1 for each text. Raises UserError, within `seconds`, on any failure."""
        outcome: list[Any] = []

        def ask() -> None:
            try:
                outcome.append(_vectors(self._post(texts, seconds), len(texts)))
            except (OSError, ValueError, RecursionError, http.client.HTTPException) as error:
                outcome.append(error)

        # A socket's timeout bounds neither a name lookup nor an answer that trickles in.
        thread = threading.Thread(target=ask, daemon=True)
        thread.start()
        thread.join(seconds)
        if outcome and isinstance(outcome[0], list):
            return outcome[0]
        why = str(outcome[0]) if outcome else f"no answer in {seconds:.0f} s"
        raise UserError(f"{self.url}: {' '.join(why.split())[:200]}")

    def _post(self, texts: list[str], seconds: float) -> Any:
        # Not urllib: a proxy or a redirect would send the user's notes somewhere they did not name.
        url = urlsplit(self.url)
        path = url.path.rstrip("/")
        path = path + "/embeddings" if path.endswith("/v1") else path or "/api/embed"
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection = kind(url.netloc, timeout=seconds + 1)
        try:
            body = json.dumps({"model": self.model, "input": texts})
            connection.request("POST", path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = response.read(LARGEST_ANSWER).decode("utf-8", "replace")
        finally:
            connection.close()
        if response.status != 200:
            raise ValueError(f"status {response.status} {answer}")
        return json.loads(answer)


def _vectors(answer: Any, count: int) -> list[array[float]]:
    try:
        items = sorted(answer.get("data", ()), key=lambda item: item.get("index", 0))
        rows = answer.get("embeddings") or [item["embedding"] for item in items]
        lengths = [math.hypot(*row) for row in rows]
        widths = set(map(len, rows))
        if len(rows) == count and len(widths) == 1 and min(widths) and math.isfinite(sum(lengths)):
            return [array("f", (x / (size or 1) for x in row)) for row, size in zip(rows, lengths)]
    except (AttributeError, KeyError, TypeError, OverflowError):
        pass
    raise ValueError("the answer is not one embedding for each text")
