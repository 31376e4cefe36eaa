"""Textbook laws, each worked out from the scene as it stands and set beside the run."""
