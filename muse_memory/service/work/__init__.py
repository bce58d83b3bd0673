"""Topics about the work itself: decisions, the memory bank and work notes."""
