"""The systems: esper processors that run in a fixed order, once a tick."""
