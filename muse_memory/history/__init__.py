"""The log of changes, the activity report, undo and purge."""
