"""Results as JSON, for the front ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from muse_memory.errors import Remedy


def as_json(value: Any, word: Callable[[Remedy], str] = str) -> Any:
    """A record becomes an object, without any optional field that is at its default."""
    if isinstance(value, Remedy):
        return word(value)
    if hasattr(value, "_asdict"):
        defaults = getattr(value, "_field_defaults", {})
        return {
            name.rstrip("_"): as_json(item, word)  # `from_` stands for "from"
            for name, item in value._asdict().items()
            if name not in defaults or item != defaults[name]
        }
    if isinstance(value, dict):
        return {key: as_json(item, word) for key, item in value.items()}
    return [as_json(item, word) for item in value] if isinstance(value, (list, tuple)) else value
