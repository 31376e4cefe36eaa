"""When the bits of each feature last changed, so that only replays that use it are loosened.

All features count on one scale. To change a feature's bits, set its revision to PHYSICS + 1, once a
release. A feature needs an entry only from its first change.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.scene.scene import Scene


class Feature(NamedTuple):
    name: str  # as the line of a loosened replay says it
    revision: int
    is_used: Callable[[Scene], bool]
    corrected: bool = False  # its older results were wrong, so counts may move by any amount


FEATURES = (
    Feature("flight and collisions", revision=1, is_used=lambda scene: True),
    Feature("liquid", revision=1, is_used=lambda scene: scene.liquid is not None, corrected=True),
)

PHYSICS = max(feature.revision for feature in FEATURES)  # what a new replay's header holds


def changed_since(physics: int, scene: Scene) -> set[Feature]:
    """The features of `scene` whose bits are no longer those of that revision."""
    return {each for each in FEATURES if each.revision > physics and each.is_used(scene)}
