"""Results as JSON, for the front ends."""

from __future__ import annotations

from typing import Any


def as_json(value: Any) -> Any:
    """A record becomes an object, without any optional field that is at its default."""
    if hasattr(value, "_asdict"):
        defaults = getattr(value, "_field_defaults", {})
        return {
            name.rstrip("_"): as_json(item)  # `from_` stands for "from"
            for name, item in value._asdict().items()
            if name not in defaults or item != defaults[name]
        }
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return list(map(as_json, value)) if isinstance(value, (list, tuple)) else value
