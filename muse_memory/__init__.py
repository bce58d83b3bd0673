"""Memory for terminal coding agents. Only the names in `__all__` are public."""

__version__ = "2.0.0"
__all__ = ["__version__"]
