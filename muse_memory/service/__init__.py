"""The verbs, a module per group. Front ends call nothing else for memory."""
