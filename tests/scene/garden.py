"""A hand-written scene file, and the scene that it means."""

from game.scene.items import Spout, Wall
from game.scene.scene import Scene
from game.scene.settings import Forces, World

TEXT = """\
# A garden at 20 °C
format = 1
title = "Café garden"
seed = 4

[world]
bounds = [-8, 0, 8, 9.5]   # left, bottom, right, top
integrator = "euler"

[forces]
gravity = [0, -1.62]       # m/s²

[[spout]]
name = "jet"
position = [0, 0.2]
speed = 10.5               # reaches the roof
color = "#ff8800"
on = false
# rate = 9000

# --- Walls ---

# The roof
[[wall]]
points = [
    [1, 2],    # eaves
    [3.5, 1],
]

# The bowl
[[wall]]
points = [[-1, 2], [-2, 1], [-3, 2]]
closed = true

# The end
"""

SCENE = Scene(
    title="Café garden",
    seed=4,
    world=World(bounds=(-8, 0, 8, 9.5), integrator="euler"),
    forces=Forces(gravity=(0, -1.62)),
    items=[
        Spout(name="jet", position=(0, 0.2), speed=10.5, color="#ff8800", on=False),
        Wall(name="wall-1", points=[(1, 2), (3.5, 1)]),
        Wall(name="wall-2", points=[(-1, 2), (-2, 1), (-3, 2)], closed=True),
    ],
)

# Each is one way that a person spells it otherwise: (clean, theirs).
SPELLINGS = [
    ("speed =", "SPEED ="),
    ("speed =", '"Speed" ='),
    ("speed =", "speed\xa0=\xa0"),
    ("[world]", "[World]"),
    ("[world]", "[[world]]"),
    ("[[spout]]", "[ Spout ]"),
    ("[[wall]]", "[wall]"),
    ("bowl\n[[wall]]", "bowl\n[WALL]"),
    ('"euler"', '"Euler"'),
    ("color", "Colour"),
    ("#ff8800", "#FF8800"),
    ("= false", "= False"),
    ("= true", '= "TRUE"'),
    ("10.5", '"10.5"'),
    ("[0, 0.2]", "['0', '0.2']"),
    ("[0, 0.2]", "[0, .2]"),
    ("-1.62", "−1.62"),
    ("format = 1", 'Format = "1"'),
]
