"""What `doctor` and `check` look for."""
