"""The window: pygame events in, pixels out. It wires the other layers and holds no rules."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
