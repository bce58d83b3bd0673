"""The old name for part of `hosts`, until its importers have moved."""

from muse_memory.hosts import ALLOW, DENY, Decision, fitted, size_of

__all__ = ["ALLOW", "DENY", "Decision", "fitted", "size_of"]
