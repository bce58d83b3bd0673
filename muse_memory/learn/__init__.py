"""Learning: count what recurs, propose, ask the agent, file what is certain, and review the rest."""
