"""Line icons on a grid of 24, drawn at any size."""

import functools
import io

import pygame

from game.ui.widgets.theme import Role, Theme


def _ring(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0z"


def _dots(*centres: tuple[float, float], radius: float = 0.5) -> str:
    return "".join(_ring(x, y, radius) for x, y in centres)


_STROKED = {
    "select": "M6 3.5v15l4.2-3.8 2.6 5.8 2.6-1.2-2.6-5.6h5.7z",
    "wall": "M6.5 17.5l11-11" + _dots((5, 19), (19, 5), radius=2),
    "pen": "M3 17C5 6 9 3 10.5 7S9 19 13 19s4-10 8-10",
    "spout": "M4 21l2.5-6 3 1.2L7.5 21zM9.5 12C12 4 18 3 20 11" + _dots((20.6, 15), (21, 19)),
    "sprinkler": "M6 15l4-2M14 11l4-2M18 9c0-3-2-5-5-6M6 15c0 3 2 5 5 6" + _ring(12, 12, 2.2),
    "eraser": "M9 20l-5-5L14 5l7 7-8 8zM9 10l7 7M13 20h8",
    "drain": "M4 10l2.5 11h11L20 10zM12 3v3.5M8 4v1M16 4v1M6 15h12",
    "fan": "M3 9h11a2.6 2.6 0 1 0-2.5-3.4M3 13h15a3 3 0 1 1-2.8 4M3 17h7",
    "water": "M4 5v15h16V5M4 11q2-2.5 4 0t4 0 4 0 4 0M8 16h3M14 16h2",
    "hose": "M3 21c0-6 3-6 6-9M8 11l3-3 3 3-3 3zM15 7l3-4M17 9l4-3M18 12l3-.5",
    "restart": "M5 9a7.8 7.8 0 1 1-.6 5M4.5 4v5.3h5.3",
    "undo": "M8 5l-4.5 4.5L8 14M4 9.5h11a5 5 0 0 1 0 10h-4",
    "redo": "M16 5l4.5 4.5L16 14M20 9.5H9a5 5 0 0 0 0 10h4",
    "slower": "M11 7l-5 5 5 5M18 7l-5 5 5 5",
    "faster": "M13 7l5 5-5 5M6 7l5 5-5 5",
    "close": "M6 6l12 12M18 6L6 18",
    "check": "M5 12.5l4.5 4.5L19 7",
    "gallery": "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
    "puzzle": "M6 21V4M6 5h13l-3 4 3 4H6",
    "help": _ring(12, 12, 9) + "M9.3 9.5a2.8 2.8 0 1 1 4 2.5q-1.3.7-1.3 2M12 17v.1",
    "folder": "M3 6h6l2 2.5h10V19H3z",
    "file": "M6 3h8l4 4v14H6zM14 3v4h4",
    "up": "M12 19V5M6 11l6-6 6 6",
    "home": "M3 12l9-8 9 8M6 10v10h12V10",
    "bulb": "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
    "eye": "M2 12q10-13 20 0q-10 13-20 0z" + _ring(12, 12, 2.6),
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
