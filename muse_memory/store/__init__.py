"""Topics, scopes, changes and history on disk."""
