"""The little that code reads in a turn: plain statements, signs and errors. No I/O."""
