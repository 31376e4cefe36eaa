"""The forces on droplets."""
