"""Setting up and checking: install, doctor, check, projects, demo and eval."""
