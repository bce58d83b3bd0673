"""From conversation to proposals: extract, compare, queue."""
