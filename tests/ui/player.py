"""Plays a window in this process, through pygame events alone."""

import pygame

from game.replay.session import Session
from game.scene.reading import load_scene, locate_scene
from game.scene.scene import Scene
from game.ui.panels.fold import FoldHandle
from game.ui.preferences import Settings
from game.ui.screen import Screen
from game.ui.widgets.basic import Button, TextLabel
from game.ui.widgets.values import SliderWidget, TextField, ToggleSwitch
from game.ui.window import Window

_MODIFIERS = {"Ctrl": pygame.KMOD_LCTRL, "Shift": pygame.KMOD_LSHIFT}
_NAMES = {
    ",": "COMMA",
    ".": "PERIOD",
    "-": "MINUS",
    "=": "EQUALS",
    "/": "SLASH",
    " ": "SPACE",
    "Esc": "ESCAPE",
    "Enter": "RETURN",
}


def key_events(combination):
    *held, key = combination.split("+")
    name = _NAMES.get(key, key.upper())
    fields = {
        "key": getattr(pygame, f"K_{name.lower() if len(name) == 1 else name}"),
        "scancode": getattr(pygame, f"KSCAN_{name}"),
        "mod": sum(_MODIFIERS[each] for each in held),
    }
    return [pygame.Event(pygame.KEYDOWN, fields), pygame.Event(pygame.KEYUP, fields | {"mod": 0})]


def move(pixel):
    return pygame.Event(pygame.MOUSEMOTION, pos=pixel)


def down(pixel, button=1):
    return pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=button)


def up(pixel, button=1):
    return pygame.Event(pygame.MOUSEBUTTONUP, pos=pixel, button=button)


class Player:
    def __init__(self, scene=None, size=(1024, 640), settings=None, record=None):
        if isinstance(scene, Session):
            session = scene
        elif scene is None or isinstance(scene, Scene):
            session = Session(scene or Scene(), record=record)
        else:
            session = Session(load_scene(scene), locate_scene(scene), record)
        self.screen = Screen()
        self.screen.window.size = size
        pygame.event.clear()
        self.window = Window(self.screen, session, settings or Settings())
        self.shell = self.window.shell
        self._open = True

    def close(self, keep_work=False):
        if self._open:
            self._open = False
            self.window.close(keep_work)
            self.screen.close()

    @property
    def scene(self):
        return self.shell.scene

    def frame(self, *events, elapsed=1 / 60):
        pygame.event.clear()
        self.window.frame(events, elapsed)

    def wait(self, seconds):
        for _ in range(round(seconds * 20)):
            self.frame(elapsed=1 / 20)

    def keys(self, *combinations):
        for combination in combinations:
            self.frame(*key_events(combination))

    def type(self, text):
        """As a keyboard does: a key event, and then the character."""
        for character in text:
            plain = character.isascii() and (character.isalnum() or character in _NAMES)
            pressed = key_events(character) if plain else []
            self.frame(*pressed[:1], pygame.Event(pygame.TEXTINPUT, text=character), *pressed[1:])

    def at(self, point):
        x, y = self.window.viewport.camera.to_pixel(point)
        return round(x) + self.window.viewport.area.x, round(y) + self.window.viewport.area.y

    def click(self, pixel):
        self.frame(move(pixel), down(pixel), up(pixel))

    def drag(self, first, *rest, button=1):
        self.frame(move(first), down(first, button))
        for pixel in rest:
            self.frame(move(pixel))
        self.frame(up(rest[-1], button))

    def draw_wall(self):
        self.keys("2")
        self.drag(self.at((-3, 4)), self.at((2, 3)))

    def widgets(self, kind):
        elements = sorted(
            self.window.root.elements.values(), key=lambda element: -element.panel.layer
        )
        return [(p, each) for p in elements for each in p.panel.widgets if isinstance(each, kind)]

    def text(self):
        """All the words in the window."""
        return " ".join(label.text for _, label in self.widgets(TextLabel))

    def press(self, label):
        found = (each for each in self.widgets(Button) if label in (each[1].label, each[1].key))
        self.click(self._shown(*next(found)).center)

    def beside(self, label, kind):
        """Where the widget of that kind is, in the inspector's row with that label."""
        element = self.window.root.elements["inspector"]
        while not any(getattr(w, "text", None) == label for w in element.panel.widgets):
            folds = (w for w in element.panel.widgets if isinstance(w, FoldHandle))
            self.click(self._shown(element, next(w for w in folds if not w.is_open)).center)
        widgets = element.panel.widgets
        y = next(w.rect.centery for w in widgets if getattr(w, "text", None) == label)
        found = (w for w in widgets if isinstance(w, kind) and w.rect.top <= y < w.rect.bottom)
        return self._shown(element, next(found))

    def enter(self, label, text):
        self.click(self.beside(label, TextField).center)
        self.type(text)
        self.keys("Enter")

    def flip(self, label):
        self.click(self.beside(label, ToggleSwitch).center)

    def slider(self, label):
        return self.beside(label, SliderWidget)

    def _shown(self, element, widget):
        for _ in range(100):
            rect = element.on_screen(widget)
            if element.panel.rect.contains(rect):
                return rect
            notches = 1 if rect.top < element.panel.rect.top else -1
            wheel = pygame.Event(pygame.MOUSEWHEEL, y=notches)
            self.frame(move(element.panel.rect.center), wheel)
        raise AssertionError(f"{widget} cannot be scrolled into sight")
