"""From a message to a proposal, and from a proposal to a topic."""
