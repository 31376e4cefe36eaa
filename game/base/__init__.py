"""What every layer may use: errors, the stated limits, and reading and writing files."""
