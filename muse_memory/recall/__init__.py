"""From a prompt to the right topics: index, rank, gate."""
