"""PostToolUseFailure: handled with PostToolUse, which is how Codex reports a failure."""

from muse_memory.lifecycle.post_tool_use import handle

__all__ = ["handle"]
