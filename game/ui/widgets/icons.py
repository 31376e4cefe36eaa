"""Line icons on a grid of 24, drawn at any size."""

import functools
import io

import pygame

from game.editor.controls import TOOLS
from game.scene.placing import icon_ring
from game.ui.widgets.theme import Role, Theme

_STROKED = {
    **{action: tool.icon for action, tool in TOOLS.items()},
    "restart": "M5 9a7.8 7.8 0 1 1-.6 5M4.5 4v5.3h5.3",
    "undo": "M8 5l-4.5 4.5L8 14M4 9.5h11a5 5 0 0 1 0 10h-4",
    "redo": "M16 5l4.5 4.5L16 14M20 9.5H9a5 5 0 0 0 0 10h4",
    "slower": "M11 7l-5 5 5 5M18 7l-5 5 5 5",
    "faster": "M13 7l5 5-5 5M6 7l5 5-5 5",
    "more": "M9 5l7 7-7 7",
    "down": "M7 10l5 5 5-5",
    "folded": "M9 5l7 7-7 7",
    "unfolded": "M5 9l7 7 7-7",
    "close": "M6 6l12 12M18 6L6 18",
    "check": "M5 12.5l4.5 4.5L19 7",
    "gallery": "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
    "puzzle": "M6 21V4M6 5h13l-3 4 3 4H6",
    "help": icon_ring(12, 12, 9) + "M9.3 9.5a2.8 2.8 0 1 1 4 2.5q-1.3.7-1.3 2M12 17v.1",
    "folder": "M3 6h6l2 2.5h10V19H3z",
    "file": "M6 3h8l4 4v14H6zM14 3v4h4",
    "up": "M12 19V5M6 11l6-6 6 6",
    "home": "M3 12l9-8 9 8M6 10v10h12V10",
    "bulb": "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
    "eye": "M2 12q10-13 20 0q-10 13-20 0z" + icon_ring(12, 12, 2.6),
}
_FILLED = {
    "play": "M8 5.5v13l11-6.5z",
    "pause": "M7 6h2.5v12H7zM14.5 6H17v12h-2.5z",
    "step": "M6 7v10l8-5zM17.5 7h.5v10h-.5z",
    "back": "M18 7v10l-8-5zM6 7h.5v10H6z",
    "drop": "M12 3c3 4.5 6 7.5 6 11.5a6 6 0 0 1-12 0C6 10.5 9 7.5 12 3z",
}


@functools.lru_cache(maxsize=256)
def icon(theme: Theme, name: str, role: Role, side: int) -> pygame.Surface:
    color = theme[role].hex[:7]
    fill, path = (color, _FILLED[name]) if name in _FILLED else ("none", _STROKED[name])
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">'
        f'<path d="{path}" fill="{fill}" stroke="{color}" stroke-width="1.7" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    return pygame.image.load_sized_svg(io.BytesIO(svg.encode()), (side, side))
