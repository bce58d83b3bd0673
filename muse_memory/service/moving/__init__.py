"""Memory that comes in or goes out: bundles, other tools, 1.1.0 and other projects."""
