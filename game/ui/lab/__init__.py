"""The lab in the window: its tab, its keys and its share of the pointer."""
