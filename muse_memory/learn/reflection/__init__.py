"""Reflection: when it is due, the brief that the model reads, and how far its answer is trusted."""
