"""Finding signs of a lesson in prompts, replies and commands. Nothing here does I/O."""
