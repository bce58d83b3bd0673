"""Memory from elsewhere: bundles, other tools' notes, and in `v1` the stores of 1.1.0."""
