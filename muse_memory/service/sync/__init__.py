"""Keeping personal memory the same on several machines."""
