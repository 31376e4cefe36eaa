"""The scene that `spindrift` alone opens.

The garden needs liquid and bodies, which take far longer to compile than spray. So a first launch
opens `welcome`, and offers the garden once they have been compiled behind the play.
"""

from collections.abc import Callable
from pathlib import Path

from game.numerics import jit
from game.scene.catalog import bundled_scenes
from game.ui.notices import Notices
from game.ui.rows import Push

_GARDEN, _STAND_IN = "garden", "welcome"
_TOPIC = "the garden"


class Opening:
    def __init__(self) -> None:
        self._mark = jit.completion_mark()
        self._owed = not self._mark.exists()
        self.path = bundled_scenes()[_STAND_IN if self._owed else _GARDEN]

    def review(self, notices: Notices, open_scene: Callable[[Path], None]) -> None:
        if self._owed and self._mark.exists():
            self._owed = False

            def accept() -> None:
                notices.withdraw(_TOPIC)
                open_scene(bundled_scenes()[_GARDEN])

            words = "Pools, wheels and boats are ready to play with."
            offer = Push("Open the water garden", accept, primary=True)
            notices.say(words, topic=_TOPIC, stays=True, offer=offer)
