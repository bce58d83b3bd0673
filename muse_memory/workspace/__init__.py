"""The scopes that one directory can see, and the one way to write to them."""
