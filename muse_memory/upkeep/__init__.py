"""Keeping a scope small and true."""
