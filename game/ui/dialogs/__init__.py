"""What opens over the window and takes the keyboard until it is closed."""
