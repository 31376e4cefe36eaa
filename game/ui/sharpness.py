"""Whether a high-density screen gets the world at every pixel, or at half for the frame rate."""

_DENSE = 1.5  # pixels a point
_FRAME = 1 / 55  # s; a longer frame is a slow one
_COSTLY = 0.006  # s of drawing; with less, fewer pixels would not save the frame
_PATIENCE = 20  # slow frames, less the quick ones between them


class Sharpness:
    """It starts sharp, and is so again whenever time stands still."""

    def __init__(self) -> None:
        self._slow_frames = 0

    @property
    def coarse(self) -> bool:
        return self._slow_frames >= _PATIENCE

    def reset(self) -> None:
        self._slow_frames = 0

    def add_frame(self, density: float, seconds: float, drawing: float) -> None:
        """A frame of running time took `seconds` of work, of which `drawing` was to draw it."""
        if density < _DENSE:
            self.reset()
        elif not self.coarse:
            slow = seconds > _FRAME and drawing > _COSTLY
            self._slow_frames = max(self._slow_frames + (1 if slow else -1), 0)
