"""Looking back, going back, and erasing for good."""
