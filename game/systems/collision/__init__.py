"""Continuous collision of droplets with planes, walls and drains."""
