"""When the bits of each feature last changed, so that only replays that use it are loosened.

All features count on one scale. To change a feature's bits, set its revision to PHYSICS + 1, once a
release. A feature needs an entry only from its first change.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.scene.scene import Scene
from game.storage.world import singleton
from game.systems.force.field import Extremes


class PhysicsFeature(NamedTuple):
    name: str  # as the line of a loosened replay says it
    revision: int
    is_used: Callable[[Scene], bool]
    corrected: bool = False  # its older results were wrong, so counts may move by any amount
    is_met: Callable[[], bool] = lambda: False  # for one that no scene shows: by the run so far


FEATURES = (
    PhysicsFeature("flight and collisions", revision=1, is_used=lambda scene: True),
    PhysicsFeature(
        "liquid", revision=2, is_used=lambda scene: scene.liquid is not None, corrected=True
    ),
    PhysicsFeature(
        "extreme forces on fine or fast drops",
        revision=2,
        is_used=lambda scene: False,
        corrected=True,
        is_met=lambda: bool(singleton(Extremes).met[0]),
    ),
)

PHYSICS = max(feature.revision for feature in FEATURES)  # what a new replay's header holds


def changed_since(physics: int, scene: Scene) -> set[PhysicsFeature]:
    """The features of `scene` whose bits are no longer those of that revision."""
    return {each for each in FEATURES if each.revision > physics and each.is_used(scene)}


def met_since(physics: int) -> set[PhysicsFeature]:
    """The same, of the features that the current world's run has met so far."""
    return {each for each in FEATURES if each.revision > physics and each.is_met()}
