"""Memory going in and out."""
