"""All that is on disk: topics, scopes, Changes, the queue, sessions and which project is which."""
