"""Notes that other tools keep, read into topics. Nothing here writes to a source."""
