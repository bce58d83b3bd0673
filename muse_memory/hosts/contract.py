"""The old name for part of `hosts`, until its importers have moved."""

from muse_memory.hosts import Host

__all__ = ["Host"]
