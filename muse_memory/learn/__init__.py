"""Deciding what is worth keeping."""
