"""The verbs, a package per group, over a `Workspace`. Front ends call nothing else for memory."""
