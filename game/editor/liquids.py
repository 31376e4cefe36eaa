"""Water, oil and honey: the liquids that are a click away."""

from typing import NamedTuple

from game.base.errors import SceneError
from game.scene.edits import Edit, Set
from game.scene.items import WATER_COLOR, Sized, Water
from game.scene.messages import shown, suggestion
from game.scene.scene import Scene
from game.scene.settings import Liquid

KEY = "preset"  # of a Change to the liquid that names one


class Preset(NamedTuple):
    viscosity: float  # m²/s: the dynamic viscosity over the density
    density: float  # kg/m³
    color: str


# At room temperature. Olive oil has 0.081 Pa·s (Preproom's table of viscosities), and honey about
# 10 Pa·s (flucon's fluid lexicon), though that varies severalfold with its water content.
# Olive oil is 915 kg/m³ at 18 °C (Aceite de las Valdesas, "Density of olive oil"), and honey 1380
# to 1450 at 20 °C, or 1420 as usually sold (Biology Insights, "What Is the Density of Honey").
PRESETS = {
    "water": Preset(1e-6, 1000.0, WATER_COLOR),
    "oil": Preset(8.9e-5, 915.0, "#c5c94a"),
    "honey": Preset(7e-3, 1420.0, "#f2a72e"),
}


def preset_of(liquid: Liquid) -> str | None:
    values = liquid.viscosity, liquid.density
    return next((name for name, preset in PRESETS.items() if preset[:2] == values), None)


def becoming(scene: Scene, name: object) -> list[Edit]:
    """The edits that pick a preset. Water in a colour of the player's own keeps it."""
    if not isinstance(name, str) or name not in PRESETS:
        raise SceneError(f"no liquid is named {shown(name)}; {suggestion(str(name), PRESETS)}")
    viscosity, density, color = PRESETS[name]
    others = {preset.color for preset in PRESETS.values()} - {color}
    sources: list[Sized | Water] = [*scene.of(Sized), *scene.of(Water)]
    edits: list[Edit] = [
        Set(each.name, {"color": color}) for each in sources if each.color in others
    ]
    if scene.liquid is None or preset_of(scene.liquid) != name:
        edits.append(Set(Liquid.table, {"viscosity": viscosity, "density": density}))
    return edits
