"""What the model is given: at the start, and for a prompt, a file, an error or a query."""
