"""Recording, reading, verifying and rewinding runs. Nothing here needs a window."""
