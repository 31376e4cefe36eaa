"""Where a simulation keeps its state: the esper world, the droplets and the other parts."""
