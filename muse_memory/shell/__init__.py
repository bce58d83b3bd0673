"""The one reader of command lines: their steps, and what each is run for."""
