"""The session log: recording turns from hooks and transcripts, and reading them back."""
