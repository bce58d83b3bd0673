"""Finding topics: index, rank, the gate that decides what to inject, and rendering."""
