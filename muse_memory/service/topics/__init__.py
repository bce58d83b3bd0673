"""Saving, changing and looking at topics."""
