"""One personal memory on several machines, through a git remote."""
