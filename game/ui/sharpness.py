"""What the picture gives up when frames are slow, so that time need not slow down."""

_DENSE = 1.5  # pixels a point
_FRAME = 1 / 55  # s; a longer frame is a slow one
_COSTLY = 0.006  # s of drawing; with less, drawing less would not save the frame
_PATIENCE = 20  # slow frames, less the quick ones between them
_MOST_WEIGHT = 3  # a longer frame counts as several, but one stall is no slow machine


class Sharpness:
    """It starts sharp, and is so again whenever time stands still."""

    def __init__(self) -> None:
        self._dense = False
        self._slow_frames = 0.0

    @property
    def thrifty(self) -> bool:
        """Whether to thin the water's effects."""
        return self._slow_frames >= _PATIENCE

    @property
    def coarse(self) -> bool:
        """Whether to draw at half the size too, which shows little on a high-density screen."""
        return self.thrifty and self._dense

    def reset(self) -> None:
        self._slow_frames = 0.0

    def add_frame(self, density: float, seconds: float, drawing: float) -> None:
        """A frame of running time took `seconds` of work, of which `drawing` was to draw it."""
        self._dense = density >= _DENSE
        if not self.thrifty:
            slow = seconds > _FRAME and drawing > _COSTLY
            weight = min(seconds / _FRAME, _MOST_WEIGHT) if slow else -1
            self._slow_frames = max(self._slow_frames + weight, 0.0)
