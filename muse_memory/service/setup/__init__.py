"""Installing, switching on and off, and trying it out in a scratch store."""
