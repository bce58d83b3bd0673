"""Learning: reflection on the session log, and proposals with their review."""
