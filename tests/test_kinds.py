"""Takes every kind of item through all that an item meets, so that a half-made one fails here."""

import esper
import pygame
import pytest

import game
from game.editor.clipboard import paste_of
from game.editor.controls import KIND_PLACED_BY, TOOLS
from game.editor.inputs import Action, Motion, Press, Release, Select, Speed
from game.editor.inspection import sections
from game.engine.frame import take_frame
from game.render.camera import Camera
from game.render.context import DrawContext
from game.render.overlay import draw_overlay
from game.render.palette import DARK
from game.render.pixels import new_surface
from game.render.registry import drawings
from game.render.renderer import Renderer
from game.replay.session import Session
from game.scene import geometry, params
from game.scene.items import ITEMS
from game.scene.scene import Scene
from game.scene.settings import Liquid, World
from game.scene.table import params_of
from game.scene.transform import Transform, at_rest
from game.ui.widgets.icons import icon
from game.ui.widgets.theme import Theme
from tests.editor.player import PIXEL, Player

WORLD = World(bounds=(-4, 0, 4, 6), tick_rate=30)
SAMPLES = {
    params.Vector: (1.0, 2.0),
    params.Bounds: (0.5, 1.5, 2.0, 2.5),
    params.Points: ((0.5, 1.5), (2.0, 1.8), (2.2, 3.0)),
}
# What a kind needs beyond a sample of each parameter that has no default.
EXTRAS = {
    "body": {"polygons": [[(0.2, 1.2), (1.8, 1.2), (1.9, 2.6), (0.2, 2.4)]]},
    "spring": {"points": [(1.0, 2.0), (2.5, 4.0)]},
    "label": {"text": "Words"},
    "rule": {"when": "time", "min": 0.1},
}

every_kind = pytest.mark.parametrize("kind", ITEMS.values(), ids=ITEMS)
PLACED = {table: kind for table, kind in ITEMS.items() if kind.shape.keys}
every_kind_with_a_place = pytest.mark.parametrize("kind", PLACED.values(), ids=PLACED)


def items_for(kind, name="it"):
    """One of a kind, after those that it must name."""
    others, values = [], dict(EXTRAS.get(kind.table, {}))
    for key, declared in params_of(kind).items():
        if declared.required and isinstance(declared.kind, params.Reference):
            others += items_for(ITEMS[declared.kind.tables[0]], key + " of it")
            values[key] = others[-1].name
        elif declared.required and key not in values:
            values[key] = SAMPLES[type(declared.kind)]
    return [*others, kind(name=name, **values)]


def tables_for(kind):
    return {"world": WORLD, "liquid": Liquid(spacing=0.2) if kind.needs_liquid else None}


def player_with(kind):
    return Player(*items_for(kind), **tables_for(kind)).send(Speed(0))


def point_on(player):
    """Where a click picks it."""
    item = player.scene["it"]
    if item.shape.marked:
        return item.shape.points(item)[0]
    return geometry.between(*item.shape.lines(item, at_rest)[0], 0.3)


def picture(player, with_editor=True):
    surface, frame = new_surface((320, 240)), take_frame(player.sim)
    camera = Camera.fit(WORLD.bounds, surface.size)
    Renderer().draw(surface, frame, camera)
    if with_editor:
        draw_overlay(DrawContext(surface, camera, DARK, 1.0), frame, player.editor.overlay())
    return pygame.image.tobytes(surface, "RGB")


@every_kind
def test_it_is_exported_and_has_a_limit(kind):
    assert kind.__name__ in game.__all__ and getattr(game, kind.__name__) is kind
    assert 0 < items_for(kind)[-1].usage()[kind.quota] < kind.quota.most


@every_kind
def test_it_is_saved_and_loaded(kind, tmp_path):
    scene = Scene(items=items_for(kind))
    game.save_scene(scene, tmp_path / "one.toml")
    assert game.load_scene(tmp_path / "one.toml") == scene


@every_kind
def test_it_is_an_entity_with_a_position_if_it_has_a_place(kind):
    sim = game.Simulation(player_with(kind).scene)
    with sim.ecs():
        ((entity, item),) = esper.get_component(kind)
        position = esper.try_component(entity, game.Position)
    assert item.anchor == (position and pytest.approx(tuple(position.xy)))
    assert item.anchor or not kind.shape.keys


@every_kind
def test_a_snapshot_holds_it(kind):
    sim = player_with(kind).wait(3).sim
    snapshot = sim.snapshot()
    sim.step(5)
    expected = sim.checksum(), sim.summary()
    sim.remove("it")
    sim.step(2)
    sim.restore(snapshot)
    sim.step(5)
    assert (sim.checksum(), sim.summary()) == expected


@every_kind
def test_it_is_inspected_copied_and_deleted_and_all_is_undone(kind):
    player = player_with(kind)
    start = player.scene
    player.send(Select(("it",)))
    assert sections(player.editor)[0].fields
    player.do("select-all", "mirror", "nudge-up", "copy")
    player.send(paste_of(player.editor.clipboard))
    assert len(player.scene.of(kind)) == 2
    named = [name for item in player.scene.of(kind) for *_, name in item.references()]
    assert len(set(named)) == len(named)  # a copy names the copies
    assert not player.do("select-all", "delete").scene.items
    assert player.do(*["undo"] * 4).scene == start


@every_kind_with_a_place
def test_it_is_hovered_dragged_and_put_back(kind):
    player = player_with(kind)
    start, point = player.scene, point_on(player)
    assert player.move(point).editor.overlay().hover == "it"
    player.drag(point, geometry.plus(point, (-1, 0.5)), ctrl=True)
    assert player.scene["it"].anchor == pytest.approx(geometry.plus(start["it"].anchor, (-1, 0.5)))
    assert player.do("undo").scene == start
    boxed = player.do("cancel").drag((-3.9, 0.1), (3.9, 5.9)).editor.selection
    assert ("it" in boxed) == (kind is not game.Water)  # whose box is not drawn


@every_kind_with_a_place
def test_each_of_its_handles_changes_it(kind):
    player = player_with(kind).send(Select(("it",))).move((0, 0))
    start = player.scene
    for handle in player.editor.overlay().handles:
        player.drag(handle.position, geometry.plus(handle.position, (0.3, 0.2)))
        assert player.scene["it"] != start["it"], handle
        assert player.do("undo").scene == start


@every_kind_with_a_place
def test_a_mirror_reflects_it_and_a_second_brings_it_back(kind):
    mirror = Transform(mirrored=True)
    item = Transform(degrees=90).of(items_for(kind)[-1])
    assert mirror.of(item).anchor == pytest.approx((-item.anchor[0], item.anchor[1]))
    assert mirror.of(mirror.of(item)) == item


@every_kind_with_a_place
def test_it_is_drawn_and_so_is_its_selection(kind):
    assert kind in {each.kind for each in drawings()} or kind.poured  # its water shows it
    player = player_with(kind).wait(1)
    plain = picture(player, with_editor=False)
    assert picture(player.send(Select(("it",)))) != plain
    assert picture(player.do("delete"), with_editor=False) != plain


@every_kind
def test_a_recording_that_edits_it_verifies_both_ways(kind, tmp_path):
    session = Session(player_with(kind).scene, record=tmp_path / "it.replay", journal=False)
    for action in ("select-all", "nudge-left", "duplicate", "flip", "undo", "delete", "undo"):
        session.handle(Action(action))
        session.step()
    session.close()
    for by_input in (False, True):
        game.verify(tmp_path / "it.replay", input=by_input)


@pytest.mark.parametrize("tool", KIND_PLACED_BY)
def test_a_tool_places_its_kind_in_one_undo_step_and_in_a_replay(tool, tmp_path):
    kind = KIND_PLACED_BY[tool]
    start = Scene(items=items_for(kind)[:-1], **tables_for(kind))
    session = Session(start, record=tmp_path / "it.replay", journal=False)
    path = [Motion(*point, PIXEL) for point in ((1, 2), (1.5, 2.1), (2, 3), (1.2, 3.2))]
    for given in (Action(tool), path[0], Press(1, 2, PIXEL), *path[1:], Release(1.2, 3.2, PIXEL)):
        session.handle(given)
        picture(session)
        session.step()
    assert len(session.sim.scene.of(kind)) == 1
    session.handle(Action("finish"))
    session.handle(Action("undo"))
    assert session.sim.scene == start
    session.close()
    game.verify(tmp_path / "it.replay", input=True)


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_has_an_icon(tool):
    assert pygame.mask.from_surface(icon(Theme(), tool, "text", 24)).count() > 20


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_is_drawn_as_it_hovers_and_drags(tool):
    player = player_with(ITEMS["wall"]).do(tool)
    assert picture(player.move((1, 2))) and picture(player.press((1, 2)).move((2, 3)))
    assert player.do("cancel").editor.tool == tool and not player.editor.busy
