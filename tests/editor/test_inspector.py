import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.base.errors import SceneError
from game.editor.inputs import Change, Release, Select, Switch
from game.editor.inspection import sections
from game.scene.items import Drain, Droplet, Fan, Plane, Spout, Sprinkler, Wall
from game.scene.lab import Lab
from game.scene.reading import load_scene
from game.scene.settings import Air, Puzzle
from tests.editor.player import Player

JET = Spout(name="jet", position=(0, 1))


def fields(player):
    return [field for section in sections(player.editor) for field in section.fields]


def field(player, label):
    return next(field for field in fields(player) if field.label == label)


def with_jet():
    return Player(JET).send(Select(("jet",)))


def opened(name):
    scene = load_scene(name)
    return Player(*scene.items, controls=scene.controls, world=scene.world, forces=scene.forces)


def test_the_sprinkler_opens_with_its_controls_first():
    first = fields(opened("sprinkler"))[:4]
    assert [each.key for each in first] == ["omega", "rate", "speed", "flow"]
    assert first[0].slider == (-2 * math.pi, 2 * math.pi)


def test_one_field_sets_the_whole_box_of_the_fountain():
    player = opened("fountain")
    player.send(field(player, "Elasticity").change(0.11))
    assert [plane.elasticity for plane in player.scene.of(Plane)] == [0.11] * 4
    assert len({each.id for each in fields(player)}) == len(fields(player))


def test_several_items_share_a_field_that_says_when_they_differ():
    player = Player(JET, Spout(position=(1, 1), speed=9)).do("select-all")
    assert field(player, "Speed").mixed
    assert not field(player, "Rate").mixed
    player.send(field(player, "Speed").change(2.0))
    assert [spout.speed for spout in player.scene.items] == [2, 2]


@pytest.mark.parametrize(
    ("label", "text", "value"),
    [
        ("Speed", "2,5", 2.5),
        ("Speed", " 2.5 m/s ", 2.5),
        ("Speed", "1,500", 1.5),
        ("Speed", "1,500.5", 1500.5),
        ("Speed", "1 500", 1500),
        ("Speed", "2pi", 2 * math.pi),
        ("Angle", "−π/2", -math.pi / 2),
        ("Angle", "45°", 45),
        ("Mass", "1,5e-3", 0.0015),
        ("Pool", "20,000", 20_000),
        ("Lifetime", "", None),
        ("Lifetime", "For ever", None),
    ],
)
def test_typed_values_read_as_people_write_them(label, text, value):
    assert field(with_jet(), label).parse(text) == value


@pytest.mark.parametrize(
    ("label", "text", "reason"),
    [
        ("Speed", "fast", "not a number"),
        ("Speed", "-1", "0 to 10,000 m/s"),
        ("Speed", "nan", "out of range"),
        ("Speed", "", "type a number"),
        ("Speed", "pi/0", "not a number"),
        ("Pool", "2,5", "whole"),
        ("Pool", "lots", "such as 25"),
        ("Colour", "blue", "#4fc3f7"),
    ],
)
def test_a_wrong_value_says_why(label, text, reason):
    with pytest.raises(SceneError, match=reason):
        field(with_jet(), label).parse(text)


@given(st.text() | st.text("0123456789.,-+eπpi/ "))
def test_typing_gives_a_speed_or_a_reason(text):
    try:
        assert 0 <= field(with_jet(), "Speed").parse(text) <= 1e4
    except SceneError as error:
        assert str(error)


def test_every_slider_gives_values_that_are_accepted_and_shown_where_it_stands():
    box = (0, 0, 1, 1)
    items = [JET, Sprinkler(position=(0, 3), drive="jets"), Droplet(position=(1, 1))]
    items += [Wall(points=[(0, 0), (1, 1)], omega=1), Fan(bounds=box), Drain(bounds=box)]
    player = Player(*items, air=Air()).send(Switch("puzzle", True))
    assert player.scene.puzzle == Puzzle()
    for selection in [(), *((item.name,) for item in player.scene.items)]:
        for at in range(len(fields(player.send(Select(selection))))):
            slider = fields(player)[at]
            if slider.slider and (slider.key != "bounds" or not selection):
                player.send(slider.change(slider.at(0.6)))
                now = fields(player)[at]
                assert now.fraction == pytest.approx(0.6, abs=0.05), slider.label
                assert not (player.editor.notice and player.editor.notice.refusal)


@pytest.mark.parametrize("end", [Change(("jet",), "speed", 9), Release(0, 0, 0.01)])
def test_one_slider_drag_is_one_step(end):
    player = with_jet().send(*(Change(("jet",), "speed", v, held=True) for v in (6, 7, 9)), end)
    player.send(Change(("jet",), "speed", 12, held=True), Change(("jet",), "speed", 12))
    assert player.do("undo").scene["jet"].speed == 9
    assert player.do("undo").scene["jet"] == JET


def test_a_refused_change_of_several_items_changes_none():
    player = Player(JET, Spout(name="other", position=(1, 1)))
    before = player.scene
    player.send(Change(("jet", "other"), "name", "twin"))
    assert player.scene == before
    assert "two items are named" in player.notice


def test_a_renamed_item_stays_selected():
    assert with_jet().send(Change(("jet",), "name", "hose")).editor.selection == ("hose",)


def test_the_box_holds_the_water_follows_the_bounds_and_goes():
    player = Player(JET.changed({"speed": 40, "angle": 40})).send(Switch("box", True))
    player.send(Change(("world",), "bounds", 4, index=2)).wait(120)
    assert player.sim.counts.escaped == 0
    assert 3 < player.sim.droplets().position[:, 0].max() <= 4
    assert player.send(Switch("box", False)).scene.of(Plane) == []


def switches(player):
    return [(each.title, each.on) for each in sections(player.editor) if each.switch]


def test_a_featured_table_has_its_switch_and_keeps_its_place_when_off():
    player = Player(controls=["air.density", "forces.wind"], air=Air())
    first = sections(player.editor)[0]
    assert (first.switch, [each.key for each in first.fields]) == ("air", ["density"])
    others = [("Box", False), ("Liquid", False), ("Puzzle", False)]
    assert switches(player) == [("Air", True), *others]
    assert switches(player.send(Switch("air", False))) == [("Air", False), *others]


def test_a_featured_force_just_above_the_other_forces_shares_their_heading():
    listed = sections(Player(controls=["forces.drag"]).editor)
    assert [each.title for each in listed[:2]] == ["Forces", "Box"]
    assert [each.key for each in listed[0].fields] == ["drag", *["gravity"] * 2, *["wind"] * 2]


def test_a_lone_floor_is_not_a_box_but_lends_one_its_surface():
    player = Player(Plane(name="floor", point=(0, 0), normal=(0, 1), elasticity=0.9))
    keys = {each.title: {field.key for field in each.fields} for each in sections(player.editor)}
    assert keys["Box"] == set()
    assert keys["floor"] == {"elasticity", "friction", "point", "normal"}
    player.send(Switch("box", True))
    assert [plane.elasticity for plane in player.scene.of(Plane)] == [0.9] * 4


def test_controls_and_instruments_follow_a_new_name_and_undo():
    player = Player(JET, controls=["jet.speed", "forces.wind"], lab=Lab(follow="jet"))
    first = player.scene
    scene = player.send(Change(("jet",), "name", "tap")).scene
    assert (scene.controls, scene.lab.follow) == (("tap.speed", "forces.wind"), "tap")
    assert player.do("undo").scene == first


@pytest.mark.parametrize("name", ["floor", "ground"])
def test_the_box_takes_away_only_the_sides_that_it_added_even_after_reopening(name):
    own = Plane(name=name, point=(0, 0), normal=(0, 1)), JET.changed({"name": "box-left"})
    first = Player(*own).send(Switch("box", False))
    assert first.edits == []
    before = first.scene
    reopened = Player(*first.send(Switch("box", True)).scene.items)
    assert len(reopened.scene.of(Plane)) == 4
    assert reopened.send(Switch("box", False)).scene == before


def test_a_box_that_came_with_the_scene_goes_whole():
    player = Player(*load_scene("fountain").items)
    assert player.send(Switch("box", False)).scene.of(Plane) == []
