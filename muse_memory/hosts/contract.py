from muse_memory.hosts import Host

__all__ = ["Host"]
