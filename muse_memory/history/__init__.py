"""Looking back and going back: the log, undo and purge."""
