"""A module per group of commands. Each is found and loaded by `cli.parser`."""
