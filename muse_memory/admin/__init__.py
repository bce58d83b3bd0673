"""Setting up and checking: install, status, doctor, check, projects, demo and eval."""
