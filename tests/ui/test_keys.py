import pygame
import pytest

from game.ui.keys import control_of

CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT


@pytest.mark.parametrize(
    ("printed", "place", "modifiers", "action"),
    [
        ("2", "2", 0, "wall"),
        ("é", "2", 0, "wall"),  # AZERTY
        ("ě", "2", 0, "wall"),  # Czech
        ("2", "KP_2", pygame.KMOD_NUM, "wall"),
        ("ß", "MINUS", 0, "slower"),  # German
        ("-", "6", 0, "eraser"),  # AZERTY
        ("z", "Y", CTRL, "undo"),  # German
        ("z", "W", CTRL | SHIFT, "redo"),  # AZERTY
        ("я", "Z", CTRL, "undo"),  # Russian
        ("ю", "PERIOD", 0, "step"),
        ("s", "S", pygame.KMOD_LGUI, "save"),  # a Mac
        ("r", "R", pygame.KMOD_CAPS, "restart"),
        ("q", "Q", CTRL | pygame.KMOD_RALT, None),  # AltGr+Q types @
        (";", "Z", CTRL, None),  # Dvorak
    ],
)
def test_keys_mean_the_same_on_any_layout(printed, place, modifiers, action):
    scancode = getattr(pygame, f"KSCAN_{place}")
    control = control_of(
        pygame.Event(pygame.KEYDOWN, key=ord(printed), scancode=scancode, mod=modifiers)
    )
    assert (control and control.action) == action
