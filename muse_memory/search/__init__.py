"""Finding topics by their words: index, rank, and the gate that decides whether to speak."""
