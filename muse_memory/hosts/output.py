from muse_memory.hosts import ALLOW, DENY, Decision, fitted, size_of

__all__ = ["ALLOW", "DENY", "Decision", "fitted", "size_of"]
