"""What each hook does: a module per event, loaded only when that event arrives."""
