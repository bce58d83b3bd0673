"""Bringing topics back: unasked from a hook, or on request."""
