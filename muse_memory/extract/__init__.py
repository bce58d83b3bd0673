"""From a turn to the signals and statements in it. Pure functions: nothing here reads or writes."""
