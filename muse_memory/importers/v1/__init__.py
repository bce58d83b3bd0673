"""The stores that muse-memory 1.1.0 wrote. Nothing else knows their format."""
