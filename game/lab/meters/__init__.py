"""Meters: each records one kind of thing over time, and gives its plots and its CSV."""
