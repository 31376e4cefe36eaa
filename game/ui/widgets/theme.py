"""Colours and sizes. Widgets name a colour's role; assets/theme.json gives its value."""

import functools
import json
from dataclasses import dataclass
from typing import Any, Literal

import pygame

from game.render.fonts import font
from game.scene.catalog import ASSETS

Role = Literal[
    "ground",
    "panel",
    "card",
    "raised",
    "hover",
    "sunken",
    "line",
    "text",
    "soft",
    "faint",
    "accent",
    "on_accent",
    "chosen",
    "good",
    "warning",
    "bad",
]

BODY = 13  # text sizes, in pixels at scale 1
SMALL = 11
TITLE = 16
HUGE = 24


@functools.cache
def _colors(name: str) -> dict[str, pygame.Color]:
    written = json.loads((ASSETS / "theme.json").read_text(encoding="utf-8"))[name]
    return {role: pygame.Color(value) for role, value in written.items()}


@dataclass(frozen=True)
class Theme:
    name: str = "dark"
    scale: float = 1.0

    def __getitem__(self, role: Role) -> pygame.Color:
        return _colors(self.name)[role]

    def px(self, length: float) -> int:
        """A length given at scale 1, in pixels."""
        return round(length * self.scale)

    def font(self, size: int = BODY, bold: bool = False) -> pygame.Font:
        return font(self.px(size), "bold" if bold else "regular")

    def for_pygame_gui(self) -> dict[str, Any]:
        roles: dict[str, Role] = {
            "dark_bg": "sunken",
            "normal_border": "accent",
            "normal_text": "text",
            "selected_text": "on_accent",
            "selected_bg": "accent",
            "text_cursor": "text",
        }
        return {
            "text_entry_line": {
                "colours": {key: self[role].hex for key, role in roles.items()},
                "font": {"name": "noto_sans", "size": str(self.px(BODY))},
                "misc": {
                    "shape": "rounded_rectangle",
                    "shape_corner_radius": str(self.px(4)),
                    "border_width": "1",
                    "shadow_width": "0",
                    "padding": f"{self.px(4)},0",
                },
            }
        }
