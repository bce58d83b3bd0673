"""A hook's output, in the one form that all three hosts accept."""

from __future__ import annotations

from muse_memory import quick_json

# Claude Code takes 10,000 characters of context and Codex 10,000 bytes. Muse takes 16,384 bytes
# of output, JSON escapes included. Measuring the escaped form keeps within all three.
CONTEXT_BYTES = 9500
LONGEST_NOTICE = 1000
# Context on any other event voids the output, or forces another model turn.
TAKES_CONTEXT = (
    "SessionStart",
    "UserPromptSubmit",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
)


def size_of(text: str) -> int:
    return len(quick_json.dumps(text, ensure_ascii=False).encode("utf-8", "replace"))


def render(event: str, context: list[str], notices: list[str], request: str = "") -> bytes:
    """`context` is for the model, most important first; `notices` are for the user.

    A `request` keeps the agent from stopping until it has read it.
    """
    parts: list[str] = []
    for part in context if event in TAKES_CONTEXT else ():
        if part and size_of("\n".join([*parts, part])) <= CONTEXT_BYTES:
            parts.append(part)
    output: dict[str, object] = {}
    if parts:
        output["hookSpecificOutput"] = {
            "hookEventName": event,
            "additionalContext": "\n".join(parts),
        }
    if request:
        output.update(decision="block", reason=request)
    if notices:
        output["systemMessage"] = " · ".join(notices)[:LONGEST_NOTICE]
    return (
        quick_json.dumps(output, ensure_ascii=False).encode("utf-8", "replace") if output else b""
    )
