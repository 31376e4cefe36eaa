"""Switching liquid on. Its water is thousands of times heavier than spray, so bodies follow."""

from game.editor.differences import changed_values
from game.scene import proportions
from game.scene.edits import Add, Edit, Set
from game.scene.geometry import to_figures
from game.scene.items import Body, Joint
from game.scene.scene import Scene

_WEIGHTLESS = 100  # times lighter than a new body of its shape: it was made for spray
_LOADS = ("stiffness", "damping", "friction_torque", "max_torque", "max_force")


def adding_liquid(scene: Scene) -> list[Edit]:
    """A body that was made for spray gets the mass of a new one, and its joints the strength."""
    liquid = proportions.fitting_liquid(scene)
    edits: list[Edit] = [Add(liquid)]
    gains = {}
    for body in scene.of(Body):
        heavier = body.suited_to(scene.with_table(liquid.table, liquid))
        if (gain := heavier.total_mass / body.total_mass) > _WEIGHTLESS:
            gains[body.name] = gain
            edits.append(Set(body.name, changed_values(body, heavier)))
    for joint in scene.of(Joint):
        loads = {key: value for key, value in joint.values().items() if key in _LOADS and value}
        if loads and joint.body in gains:
            stronger = {key: to_figures(load * gains[joint.body], 2) for key, load in loads.items()}
            edits.append(Set(joint.name, stronger))
    return edits
