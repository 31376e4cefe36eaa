"""The command line: `cli` reads the flags, and the other modules do the work."""
