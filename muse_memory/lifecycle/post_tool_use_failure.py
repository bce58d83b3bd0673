"""PostToolUseFailure: an error's text is read like any other tool output."""

from muse_memory.lifecycle.post_tool_use import handle

__all__ = ["handle"]
