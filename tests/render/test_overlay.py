import numpy as np

from game.editor.editor import Editor
from game.editor.inputs import Action, Motion, Press, Release, Select
from game.editor.overlay import Handle, Overlay
from game.engine.frame import take_frame
from game.engine.simulation import Simulation
from game.render.camera import Camera
from game.render.context import DrawContext
from game.render.overlay import draw_overlay, draw_pointer, own_parts
from game.render.palette import DARK, WHITE
from game.scene.items import Drain, Spout, Wall, Water
from game.scene.scene import Scene
from game.scene.settings import Puzzle
from tests.render.pictures import black, levels, near

CAMERA = Camera.fit((-8, 0, 8, 9), (640, 360), margin=0)  # (x, y) is at (320 + 40x, 360 − 40y)


def edited(scene, *inputs):
    editor = Editor(Simulation(scene))
    for each in inputs:
        editor.handle(each)
    return editor


def drawn(editor):
    surface = black(CAMERA.size)
    draw_overlay(DrawContext(surface, CAMERA, DARK, 1.0), take_frame(editor.sim), editor.overlay())
    return surface


def shown(overlay):
    surface = black(CAMERA.size)
    draw_overlay(DrawContext(surface, CAMERA, DARK, 1.0), take_frame(Simulation(Scene())), overlay)
    return surface


def test_a_selected_wall_lights_up_with_a_handle_at_each_end():
    scene = Scene(items=[Wall(name="ramp", points=[(-2, 2), (2, 4)])])
    assert not levels(drawn(edited(scene))).any()
    picture = drawn(edited(scene, Select(("ramp",))))
    assert near(picture, (280, 260), DARK.accent)
    assert near(picture, (240, 280), WHITE)
    assert near(picture, (400, 200), WHITE)


def test_a_block_of_water_is_outlined_when_selected():
    scene = Scene(items=[Water(name="pond", bounds=(-1, 1, 1, 2))])
    assert near(drawn(edited(scene, Select(("pond",)))), (300, 320), DARK.accent, within=25)


def test_the_aim_line_is_dotted_along_its_path():
    row = levels(shown(Overlay(aims=(np.array([(-4, 4.5), (0.45, 4.5)]),))))[:, 180, 0] > 60
    assert np.count_nonzero(row[1:] & ~row[:-1]) == 20  # 178 pixels, with a dot every 9


def test_a_stroke_over_budget_is_red():
    stroke = [(-2, 4.5), (2, 4.5)]
    assert near(shown(Overlay(stroke=stroke)), (240, 180), DARK.accent)
    assert near(shown(Overlay(stroke=stroke, refused=True)), (240, 180), DARK.danger)


def test_each_kind_of_handle_looks_different():
    kinds = ("point", "corner", "aim", "rotate", "pivot")
    pictures = {levels(shown(Overlay(handles=(Handle(kind, (0, 4)),)))).tobytes() for kind in kinds}
    assert len(pictures) == len(kinds)


def test_only_what_the_player_adds_to_a_puzzle_is_their_own():
    items = [Spout(position=(-5, 5)), Drain(bounds=(4, 0, 5, 1), goal=9)]
    stroke = Action("wall"), Press(0, 2, 0.025), Motion(2, 3, 0.025), Release(2, 3, 0.025)
    for puzzle, own in ((Puzzle(), {"wall-1"}), (None, set())):
        editor = edited(Scene(items=items, puzzle=puzzle), *stroke)
        assert own_parts(editor, editor.sim.scene) == own


def test_the_recorded_pointer_shows_its_button():
    up, down = black(), black()
    draw_pointer(up, (100, 50), False, DARK)
    draw_pointer(down, (100, 50), True, DARK)
    assert near(up, (103, 58), WHITE)
    assert near(up, (87, 50), (0, 0, 0))
    assert near(down, (87, 50), DARK.warning, within=90)
