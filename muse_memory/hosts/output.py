"""A hook's output, in the common form."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

# Claude Code takes 10,000 characters of context and Codex 10,000 bytes. Muse takes 16,384 bytes
# of output, JSON escapes included. Measuring the escaped form keeps within all three.
CONTEXT_BYTES = 9500
LONGEST_NOTICE = 1000
# Context on any other event voids the output, or forces another model turn.
TAKES_CONTEXT = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
)
ALLOW, DENY = "allow", "deny"


class Decision:
    """Whether a tool call may run. The model reads the `reason` for a denial."""

    def __init__(self, behavior: str, reason: str = "") -> None:
        self.behavior = behavior
        self.reason = reason[:LONGEST_NOTICE]


def size_of(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode("utf-8", "replace"))


def fitted(context: list[str], limit: int) -> str:
    """As many whole parts as fit in `limit` bytes, the first ones first."""
    parts: list[str] = []
    for part in filter(None, context):
        if size_of("\n".join([*parts, part])) <= limit:
            parts.append(part)
    return "\n".join(parts)


def render(
    event: str,
    context: list[str],
    notices: list[str],
    request: str = "",
    decision: Decision | None = None,
    limit: int = CONTEXT_BYTES,
) -> bytes:
    """`context` is for the model, most important first; `notices` are for the user.

    A `request` keeps the agent from stopping until it has read it.
    """
    output: dict[str, object] = {}
    specific = _decided(event, decision) if decision else {}
    if event in TAKES_CONTEXT and (text := fitted(context, limit)):
        specific["additionalContext"] = text
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event, **specific}
    if request:
        output.update(decision="block", reason=request)
    if notices:
        output["systemMessage"] = one_notice(notices)
    return encoded(output)


def one_notice(notices: list[str]) -> str:
    return " · ".join(notices)[:LONGEST_NOTICE]


def encoded(output: Mapping[str, object]) -> bytes:
    return json.dumps(output, ensure_ascii=False).encode("utf-8", "replace") if output else b""


def _decided(event: str, decision: Decision) -> dict[str, object]:
    if event == "PermissionRequest":
        message = {"message": decision.reason} if decision.reason else {}
        return {"decision": {"behavior": decision.behavior, **message}}
    if event == "PreToolUse":
        reason = {"permissionDecisionReason": decision.reason} if decision.reason else {}
        return {"permissionDecision": decision.behavior, **reason}
    return {}
