"""Draws the instruments."""
