"""Spindrift: a 2D water sandbox."""
