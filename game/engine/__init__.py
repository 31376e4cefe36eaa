"""The simulation: its schedule, its edits, and what can be read from it."""
