"""Guards: the checkable part of a rule or a fix, compiled once and matched before each call."""
