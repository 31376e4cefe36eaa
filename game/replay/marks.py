"""Where the edits are on a timeline."""

_SAME_RUN = 12  # ticks; a drag edits once a frame, and shows as one mark


class Marks(list[tuple[int, int]]):
    """The first and last tick of each run of edits, in order."""

    def add(self, tick: int) -> None:
        if self and tick - self[-1][1] <= _SAME_RUN:
            self[-1] = self[-1][0], tick
        else:
            self.append((tick, tick))

    def cut(self, tick: int) -> None:
        """Forgets those after `tick`."""
        self[:] = [(first, min(last, tick)) for first, last in self if first <= tick]
