"""Draws the droplets that lie together as one body of water."""
