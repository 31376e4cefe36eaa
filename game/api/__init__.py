"""The parts of the public API that stand on the upper layers."""
