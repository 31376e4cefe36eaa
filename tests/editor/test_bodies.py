"""Drawing, joining, grabbing and converting bodies."""

import math
from itertools import pairwise

import pytest

from game.editor.inputs import Blur, Change, Select, Speed, Switch
from game.editor.inspection import sections
from game.scene.geometry import between
from game.scene.items import Body, Hinge, Plane, Rule, Slider, Spring, Wall, Water
from game.scene.settings import Puzzle, World
from tests.editor.player import WEIGHTLESS, Player

FLOOR = Plane(name="floor", point=(0, 0), normal=(0, 1), friction=0.4)
CRATE = Body(name="crate", polygons=[[(0, 3), (2, 3), (2, 4), (0, 4)]])
BOB = Body(name="bob", circles=[(3, 3.5, 0.4)])
PIN = Hinge(name="pin", body="crate", position=(0.2, 3.5))


def state(player, name="body-1"):
    return player.sim.summary()["bodies"][name]


def outlines(player):
    """Every point of every body, as it stands now."""
    poses = player.editor._context.poses
    return [x for body in player.scene.of(Body) for p in body.shape.points(body, poses) for x in p]


def test_a_box_and_a_ball_enter_the_scene_when_the_button_comes_up():
    player = Player().do("box").press((1, 2)).move((3, 3))
    assert not player.scene.items and player.editor.overlay().ghost
    box, ball = player.release((3, 3)).do("ball").drag((-2, 4), (-2, 4.5)).scene.items
    assert box.polygons == (((1, 2), (3, 2), (3, 3), (1, 3)),)
    assert ball.circles == ((-2, 4, 0.5),) and ball.color != box.color


@pytest.mark.parametrize(("turns", "solid"), [(0.5, False), (0.93, True), (1.0, True), (1.2, True)])
def test_a_freehand_outline_is_solid_if_it_comes_round(turns, solid):
    angles = [2 * math.pi * turns * step / 60 for step in range(61)]
    path = [(math.cos(a) + 0.02 * a, 4 + (1 + 0.01 * a) * math.sin(a)) for a in angles]
    (body,) = Player().do("outline").drag(*path).scene.items
    assert body.geometry.area == pytest.approx(math.pi * solid, rel=0.1)
    assert bool(body.lines) != solid


def test_an_outline_that_crosses_itself_keeps_its_largest_loop():
    corners = [(0, 2), (3, 2), (3, 5), (-0.4, 5), (-0.4, 5.5), (0, 5.5), (0, 2)]
    path = [between(a, b, step / 20) for a, b in pairwise(corners) for step in range(20)]
    (body,) = Player().do("outline").drag(*path).scene.items
    assert body.geometry.area == pytest.approx(9, rel=0.03)


def test_an_outline_is_clicked_point_by_point():
    corners = ((0, 3), (1, 2), (3, 2), (4, 3))
    solid = Player().do("outline").click(*corners, corners[0])
    hull = Player().do("outline").click(*corners, (9, 9)).do("undo", "finish")
    assert solid.scene["body-1"].polygons == hull.scene["body-1"].lines == (corners,)


@pytest.mark.parametrize("width", [0.6, 16, 400])
@pytest.mark.parametrize("liquid", [False, True])
def test_a_new_spouts_jet_shoves_a_new_box_along_the_floor(width, liquid):
    world, unit = World(bounds=(-width / 2, 0, width / 2, width * 9 / 16)), width / 16
    player = Player(FLOOR, world=world, scale=unit / 50).send(Switch("liquid", liquid))
    player.do("spout").click((-1.2 * unit, 0.7 * unit)).send(Change(("spout-1",), "angle", 0))
    player.do("box").click((0, 0.61 * unit))
    player.wait(round(world.tick_rate * math.sqrt(unit)))
    assert 0.3 * unit < state(player)["x"] < 6 * unit


@pytest.mark.parametrize(("tool", "side"), [("paddles", 1), ("buckets", 1), ("buckets", -1)])
def test_a_new_wheel_turns_on_its_axle_under_a_new_spout(tool, side):
    player = Player().do(tool).drag((0, 3), (1.5 * side, 3))
    player.do("spout").click((1.15 * side, 6)).send(Change(("spout-1",), "angle", -90)).wait(240)
    wheel = state(player)
    assert (wheel["x"], wheel["y"]) == pytest.approx((0, 3), abs=1e-3)
    assert wheel["angle"] * side < -45
    assert not player.do("undo", "undo", "undo").scene.items


def test_switching_liquid_on_weighs_down_only_the_bodies_made_for_spray():
    player = Player(CRATE).do("ball").click((-3, 4)).do("spring").drag((-3, 4), (-3, 7))
    light = player.scene
    heavy = player.send(Switch("liquid", True)).scene
    assert heavy["crate"] == CRATE and heavy["body-2"].density == 500
    sags = [each["body-2"].total_mass / each["spring-1"].stiffness for each in (light, heavy)]
    assert sags[0] == pytest.approx(sags[1], rel=0.05)
    assert player.do("undo").scene == light


@pytest.mark.parametrize("ticks_a_frame", [1, 2, 4, 6])
def test_a_grabbed_body_is_thrown_at_the_pointers_speed_at_any_frame_rate(ticks_a_frame):
    player = Player(CRATE, forces=WEIGHTLESS).press((1, 3.5))
    for tick in range(ticks_a_frame, 61, ticks_a_frame):  # 3 m/s
        player.wait(ticks_a_frame).move((1 + tick / 40, 3.5))
    assert state(player, "crate")["x"] == pytest.approx(2.5, abs=0.45)
    player.release((2.5, 3.5)).wait(60)
    assert state(player, "crate")["vx"] == pytest.approx(3, rel=0.05)
    assert player.scene["crate"] == CRATE and not player.editor.can_undo


def test_a_flick_within_one_frame_throws_and_a_pause_before_letting_go_drops():
    flicked = Player(CRATE, forces=WEIGHTLESS).drag((1, 3.5), (1.3, 3.5)).wait(30)
    # In the 0.05 s of one sweep, a spring of 6 Hz and damping ratio 0.8 gains 64% of its speed.
    assert state(flicked, "crate")["vx"] == pytest.approx(0.64 * 0.3 / 0.05, rel=0.05)
    held = Player(CRATE, forces=WEIGHTLESS).press((1, 3.5)).move((1.3, 3.5)).wait(40)
    assert abs(state(held.release((1.3, 3.5)).wait(30), "crate")["vx"]) < 0.01


@pytest.mark.parametrize("end", ["cancel", "undo", "wall", Blur()])
def test_however_a_grab_ends_the_body_is_let_go(end):
    player = Player(CRATE).press((1, 3.5)).move((1, 4)).wait(30)
    (player.do if isinstance(end, str) else player.send)(end).wait(60)
    assert state(player, "crate")["vy"] < -3


def test_a_press_at_the_waterline_takes_what_floats_there_and_not_the_pond():
    player = Player(CRATE, Water(name="pond", bounds=(-1, 3, 4, 3.5)))
    assert player.click((1, 3.5)).editor.selection == ("crate",)
    assert player.click((3, 3.5)).editor.selection == ("pond",)


def test_keeping_the_water_keeps_a_body_moving_as_it_was():
    player = Player(BOB.changed({"velocity": (1, 5), "omega": 2})).wait(60).do("keep-water")
    bob = player.scene["bob"]
    assert (*bob.velocity, bob.omega) == pytest.approx((1, 5 - 9.81 / 2, 2), abs=1e-4)


def test_a_puzzles_bodies_cannot_be_grabbed():
    player = Player(CRATE, puzzle=Puzzle(walls=1)).do("select").drag((1, 3.5), (1, 6))
    assert not player.edits


def test_while_paused_a_drag_moves_a_body_from_where_it_has_got_to():
    player = Player(CRATE, FLOOR).wait(240).send(Speed(0)).drag((1, 0.5), (4, 2.5))
    assert player.scene["crate"].anchor == pytest.approx((4, 2.5), abs=0.01)
    assert player.do("undo").scene["crate"] == CRATE


def test_a_hinge_snaps_to_an_axle_and_joins_two_bodies_that_overlap():
    arm = Body(name="arm", polygons=[[(1.5, 3.4), (5, 3.4), (5, 3.6), (1.5, 3.6)]])
    player = Player(CRATE, arm).do("hinge").click((1.03, 3.52), (1.8, 3.5), (6, 6))
    found = [(each.body, each.other, each.position) for each in player.scene.of(Hinge)]
    assert found == [("crate", None, (1, 3.5)), ("arm", "crate", (1.8, 3.5))]
    assert "needs a body" in player.notice


def test_a_hinge_pinned_in_mid_run_holds_the_body_where_it_was_clicked():
    ball = BOB.changed({"omega": 3})
    player = Player(ball, forces=WEIGHTLESS).wait(60).do("hinge").click((3.3, 3.5))
    assert (
        math.dist((3, 3.5), (state(player.wait(1), "bob")["x"], state(player, "bob")["y"])) < 0.02
    )


def test_editing_one_joint_leaves_a_swinging_assembly_where_it_stands():
    limited = PIN.changed({"limits": (-80, 10)})
    tie = Spring(name="tie", body="bob", other="crate", points=[(3, 3.5), (2, 3.5)], stiffness=2e3)
    player = Player(CRATE, BOB, limited, tie).wait(60).send(Speed(0))
    before, swung = outlines(player), state(player, "crate")["angle"]
    player.send(Select(("pin",))).do("nudge-up")
    assert outlines(player) == pytest.approx(before) and swung < -30
    assert player.scene["tie"].length == 1
    assert player.scene["pin"].limits == pytest.approx((-80 - swung, 10 - swung))


def test_a_body_takes_its_hinge_and_its_end_of_a_spring_along():
    tie = Spring(name="tie", body="crate", points=[(1.8, 3.5), (2, 7)])
    motor = PIN.changed({"omega": 2, "limits": (-10, 50)})
    player = Player(CRATE, motor, tie).send(Speed(0)).drag((1, 3.3), (2, 3.3))
    assert player.scene["pin"].position == (1.2, 3.5)
    assert player.scene["tie"].points == ((2.8, 3.5), (2, 7))
    pin = player.do("mirror").scene["pin"]
    assert (pin.position, pin.omega, pin.limits) == ((2.8, 3.5), -2, (-50, 10))


def test_a_spring_a_rope_and_a_slider_are_dragged():
    player = Player(CRATE, BOB).do("spring").drag((1, 7), (1.5, 3.8))
    player.do("rope").drag((3, 3.5), (1.5, 3.2)).do("slider").drag((0.5, 3.2), (1.5, 4.2))
    spring, rope = player.scene.of(Spring)
    assert (spring.body, spring.other, spring.points) == ("crate", None, ((1.5, 3.8), (1, 7)))
    assert (rope.body, rope.other, rope.slack, rope.stiffness) == ("bob", "crate", True, None)
    assert player.scene.of(Slider) == [Slider(name="slider-1", body="crate", angle=45)]


def test_a_copy_of_a_body_has_copies_of_the_joints_that_hold_it_alone():
    tie = Spring(body="bob", other="crate", points=[(3, 3.5), (2, 3.5)])
    player = Player(CRATE, BOB, PIN, tie).send(Select(("crate",))).do("duplicate")
    assert player.editor.selection == ("body-1", "hinge-2")
    assert player.scene["hinge-2"].body == "body-1"


@pytest.mark.parametrize("selection", [("crate",), ("crate", "pin", "stop")])
def test_deleting_a_body_takes_its_joints_and_their_rules_in_one_undo_step(selection):
    stop = Rule(name="stop", when="joints.pin.force", min=1e9)
    player = Player(CRATE, PIN, stop).send(Select(selection))
    start = player.scene
    assert not player.do("delete").wait(2).scene.items
    assert player.do("undo").wait(2).scene == start
    assert not player.do("redo").scene.items


def test_renaming_a_body_keeps_its_joints():
    player = Player(CRATE, PIN).send(Change(("crate",), "name", "lid")).wait(60)
    assert player.scene["pin"].body == "lid" and state(player, "lid")["angle"] < -30
    assert player.do("undo").scene["pin"] == PIN


def test_walls_become_one_body_and_come_back():
    player = Player().do("rectangle").drag((0, 1), (2, 2)).do("circle").drag((4, 4), (5, 4))
    walls = player.do("wall").drag((0, 5), (2, 6)).walls
    (body,) = player.do("select-all", "make-body").scene.items
    assert (body.polygons, body.circles, body.lines) == ((walls[0],), ((4, 4, 1),), (walls[2],))
    assert player.do("make-solid").scene[body.name].fixed
    assert player.do("make-walls").walls == walls and not player.scene.of(Body)


def test_a_turning_wall_becomes_a_body_with_a_motor():
    player = Player(Wall(points=[(0, 3), (2, 3)], omega=2)).do("select-all", "make-body").wait(60)
    assert state(player)["omega"] == pytest.approx(2)


def test_merged_bodies_keep_their_mass_and_the_joints_to_the_rest():
    tie = Spring(body="bob", other="crate", points=[(3, 3.5), (2, 3.5)])
    player = Player(BOB, CRATE, PIN, tie).send(Select(("bob", "crate"))).do("make-body")
    body, pin = player.scene.items
    assert body.total_mass == pytest.approx(BOB.total_mass + CRATE.total_mass, rel=1e-3)
    assert pin == PIN.changed({"body": "bob"})


def test_limits_are_typed_one_end_at_a_time():
    player = Player(CRATE, PIN).send(Select(("pin",)))
    for label, value in (("Limits upper", 30), ("Limits lower", -5)):
        (field,) = (each for each in sections(player.editor)[0].fields if each.label == label)
        player.send(field.change(value))
    assert player.scene["pin"].limits == (-5, 30)


def test_a_walls_end_snaps_to_solid_scenery_but_not_to_a_loose_body():
    ends = [
        Player(CRATE.changed({"fixed": fixed})).do("wall").drag((1, 6), (1, 4.05)).walls[0][1]
        for fixed in (True, False)
    ]
    assert ends == [(1, 4), (1, 4.05)]
