"""Frames to pixels, for the window and for export alike. Drawing never changes a run."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
