"""Checking a call's arguments against a JSON schema, for the MCP server and the web page."""

from __future__ import annotations

from typing import Any

from muse_memory.errors import UsageError
from muse_memory.record import parsed
from muse_memory.text import encodable

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


def checked_arguments(schema: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    rules = schema["properties"]
    for name in (name for name in given if name not in rules):
        known = ", ".join(rules) or "none"
        raise UsageError(f"{name[:40]} is not an argument; there are: {known}")
    for name in (name for name in schema.get("required", ()) if name not in given):
        raise UsageError(f"{name} is required")
    return {name: checked_value(name, rules[name], value) for name, value in given.items()}


def checked_value(name: str, rule: dict[str, Any], value: Any) -> Any:
    # A query string, and some clients, give everything as text. Others give numbers as floats.
    if isinstance(value, str) and rule["type"] != "string":
        value = parsed(value.lower() if rule["type"] == "boolean" else value)
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    wants_texts = rule.get("items", {}).get("type") == "string"
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    if type(value) is not _TYPES[rule["type"]] or (wants_texts and not is_texts):
        kind = "array of strings" if wants_texts else rule["type"]
        raise UsageError(f"{name} must be of type {kind}")
    if "enum" in rule and value not in rule["enum"]:
        raise UsageError(f"{name} must be one of {', '.join(rule['enum'])}")
    if "minimum" in rule and not rule["minimum"] <= value <= rule["maximum"]:
        raise UsageError(f"{name} must be from {rule['minimum']} to {rule['maximum']}")
    if wants_texts and isinstance(value, list):
        return list(map(encodable, value))
    return encodable(value) if isinstance(value, str) else value
