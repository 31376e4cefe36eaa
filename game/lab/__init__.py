"""Instruments that watch a run and never change it. Nothing here draws."""
