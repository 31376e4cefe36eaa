"""From a key event to the key's name in the table of controls, on any keyboard layout."""

import string
import sys

import pygame

from game.editor.controls import Control, control_for

_LETTERS = {getattr(pygame, f"KSCAN_{letter}"): letter for letter in string.ascii_uppercase}
_BY_SCANCODE = {
    **{getattr(pygame, f"KSCAN_{digit}"): digit for digit in string.digits},
    **{getattr(pygame, f"KSCAN_KP_{digit}"): digit for digit in string.digits},
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
    pygame.KSCAN_MINUS: "-",
    pygame.KSCAN_EQUALS: "=",
    pygame.KSCAN_SLASH: "/",
    pygame.KSCAN_KP_MINUS: "-",
    pygame.KSCAN_KP_PLUS: "=",
}
_NAMED = {
    **{getattr(pygame, f"K_F{number}"): f"F{number}" for number in range(1, 13)},
    pygame.K_SPACE: "Space",
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_DELETE: "Delete",
    pygame.K_BACKSPACE: "Backspace",
    pygame.K_TAB: "Tab",
    pygame.K_LEFT: "Left",
    pygame.K_RIGHT: "Right",
    pygame.K_UP: "Up",
    pygame.K_DOWN: "Down",
    pygame.K_HOME: "Home",
}
_ON_A_MAC = sys.platform == "darwin"
COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI  # a Mac's Command key serves as Ctrl


def key_name(event: pygame.Event) -> str:
    """Digits and punctuation go by scancode. Letters go by what is printed on the key, if Latin."""
    if pygame.K_a <= event.key <= pygame.K_z:
        return chr(event.key).upper()
    scancode = event.scancode
    # AZERTY has its comma where M is; only another alphabet's letter stands for the Latin one.
    foreign = 0x7F < event.key < 0x110000
    return (
        _NAMED.get(event.key)
        or _BY_SCANCODE.get(scancode)
        or (_LETTERS.get(scancode, "") if foreign else "," if event.key == pygame.K_COMMA else "")
    )


def control_of(event: pygame.Event) -> Control | None:
    if event.mod & pygame.KMOD_ALT:  # the desktop's own shortcuts, and AltGr on Windows
        return None
    shift = bool(event.mod & pygame.KMOD_SHIFT)
    return control_for(key_name(event), ctrl=bool(event.mod & COMMAND), shift=shift)


def for_this_keyboard(words: str) -> str:
    """Our own words, with the keys named as they are printed here."""
    return words.replace("Ctrl", "Cmd") if _ON_A_MAC else words


def typed_text(event: pygame.Event) -> pygame.Event | None:
    """The text event that a key would have brought, had text input been on in time."""
    text = getattr(event, "unicode", "") if event.type == pygame.KEYDOWN else ""
    if not text or not text.isprintable() or event.mod & COMMAND:
        return None
    return pygame.Event(pygame.TEXTINPUT, text=text)
