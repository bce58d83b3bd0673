"""`Record`, typed state kept as JSON, and checked parsing. Hooks cannot afford `dataclasses`."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class Record:
    """A subclass lists its fields, each with a default. Every instance gets its own lists and dicts."""

    _defaults: dict[str, Any]

    def __init_subclass__(cls) -> None:
        own = vars(cls)
        cls._defaults = {name: own[name] for name in cls.__annotations__ if name in own}

    def __init__(self, **fields: Any) -> None:
        for name, default in self._defaults.items():
            # A file from another version, or a damaged one, costs only the field that differs.
            if not isinstance(value := fields.get(name), type(default)):
                value = default.copy() if isinstance(default, (list, dict)) else default
            setattr(self, name, value)

    def as_json(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        own = vars(self)
        return {k: _plain(own[k]) for k, default in self._defaults.items() if own[k] != default}


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value.as_json() if isinstance(value, Record) else value


def parse_json(data: bytes | str, **shape: type | tuple[type, ...]) -> dict[str, Any]:
    """An object with keys of these types, or else {}."""
    return document if has_shape(document := parsed(data), shape) else {}


def has_shape(document: object, shape: Mapping[str, type | tuple[type, ...]]) -> bool:
    return isinstance(document, dict) and all(isinstance(document.get(k), shape[k]) for k in shape)


def parsed(text: str | bytes) -> Any:
    """The value of some JSON, or None if it is anything else."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
