import pytest
from hypothesis import given

from game.editor.inputs import Arrange, Blur, Change, Paste, Reload, Select, Switch
from game.editor.inspection import sections
from game.scene.data import scene_to_data
from game.scene.edits import AddDroplets, Move
from game.scene.items import Drain, Droplet, Fan, Spout, Wall
from game.scene.reading import load_scene
from game.scene.scene import Scene
from game.scene.settings import Puzzle
from game.scene.writing import save_scene
from tests.editor.player import Player
from tests.editor.test_undo import play, runs

TAP = Spout(name="jet", position=(0, 5), angle=-90, speed=1, rate=100)
LEDGE = Wall(name="ramp", points=[(-2, 3), (-1, 3)], elasticity=1)
EAST = Drain(name="bucket", bounds=(1, 0, 8, 1), goal=50)
WEST = Drain(name="west", bounds=(-8, 0, -1, 1), goal=50)
BUDGET = Puzzle(walls=2, wall_length=4, fans=1)
RAMP = ((-0.6, 2.8), (0.6, 1.9))


def playing(*more):
    return Player(TAP, LEDGE, EAST, *more, puzzle=BUDGET)


def pasted(item):
    return Paste(scene_to_data(Scene(items=[item])))


def test_a_ramp_solves_it_and_spare_parts_score():
    player = playing().wait(240)
    assert not player.editor.puzzle.solved
    status = player.drag(*RAMP).wait(300).editor.puzzle
    assert status.solved
    assert player.sim.summary()["solved"]
    assert (status.walls.used, status.length.used) == (1, pytest.approx(1.5))
    assert status.wasted == 0 and status.score == round(100 + 100 + 50 + 50 + 100 * 2.5 / 4)
    assert player.wait(300).editor.puzzle == status  # what runs over afterwards is free


def test_water_hoarded_behind_a_wall_is_gone_with_the_wall():
    player = playing().click((-0.5, 3), (0, 2), (0.5, 3)).do("finish").wait(600)
    assert player.sim.counts.alive > 400
    assert player.do("undo").sim.counts.emitted == 0


@pytest.mark.parametrize("ending", [lambda p: p.release((0, 7)), lambda p: p.do("cancel")])
def test_a_drag_starts_the_attempt_again_however_it_ends(ending):
    player = playing().drag(*RAMP).do("select").press((0, 2.35)).move((0, 3)).wait(100)
    assert player.sim.time > 0 and not player.editor.puzzle.settled
    assert ending(player).sim.time == 0 and player.editor.puzzle.settled


def test_spilling_most_of_the_water_scores_less_than_a_longer_wall():
    def solved_by(wall):
        player = Player(TAP.changed({"width": 1}), EAST, puzzle=BUDGET).drag(*wall)
        while not player.wait(30).editor.puzzle.solved:
            assert player.sim.time < 30
        return player.editor.puzzle

    whole, sliver = solved_by(RAMP), solved_by(((0.4, 2.05), (0.6, 1.9)))
    assert sliver.wasted == pytest.approx(0.9, abs=0.04)  # it covers a tenth of the shower
    assert sliver.length.used < whole.length.used and sliver.score < whole.score / 2


def test_a_kept_arrangement_takes_the_place_of_the_players_parts_within_the_rules():
    def arranged(*points):
        return Arrange(scene_to_data(Scene(items=[Wall(points=points)])))

    player = playing().drag((3, 3), (4, 3)).send(arranged(*RAMP))
    assert [part.points for part in player.editor.parts] == [RAMP]
    assert "4 m of wall" in player.send(arranged((0, 0), (9, 0))).notice
    assert player.do("undo").walls[-1] == ((3, 3), (4, 3))


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda p: p.click((3, 3), (3, 7.5)), "4 m of wall"),
        (lambda p: p.do("spout"), "only walls and fans"),
        (lambda p: p.do("water"), "only walls and fans"),
        (lambda p: p.move((3, 3)).do("hose-on").wait(5), "its own water"),
        (lambda p: p.do("hose"), "its own water"),
        (lambda p: p.send(pasted(Spout(position=(3, 3)))), "only walls and fans"),
        (lambda p: p.send(pasted(Droplet(position=(3, 0.5)))), "only walls and fans"),
        (lambda p: p.send(pasted(LEDGE)), "plain"),
        (lambda p: p.send(pasted(Fan(bounds=(0, 0, 8, 8)))), "2 m a side"),
        (lambda p: p.send(pasted(Fan(bounds=(0, 0, 1, 1), acceleration=(99, 0)))), "20 m/s²"),
        (lambda p: p.send(Change(("bucket",), "goal", 1)), "locked"),
        (lambda p: p.send(Change(("forces",), "wind", (1, 0))), "locked"),
        (lambda p: p.send(Change(("puzzle",), "walls", 9)), "locked"),
        (lambda p: p.send(Switch("puzzle", False)), "locked"),
        (lambda p: p.send(Switch("air", True)), "locked"),
        (lambda p: p.send(Switch("box", True)), "only walls and fans"),
        (lambda p: p.do("select").click((0, 5)).drag((0, 5), (3, 5)), "locked"),
        (lambda p: p.do("select-all", "delete").send(Select(("ramp",))).do("cut"), ""),
        (lambda p: p.do("eraser").drag((-3, 3), (0, 3), (0, 5)), ""),
    ],
)
def test_cheating_changes_nothing_and_says_why(attempt, reason):
    player = playing()
    first = player.scene
    assert attempt(player).scene == first
    assert reason in player.notice
    assert not any(isinstance(edit, AddDroplets) for edit in player.edits)
    assert not player.editor.can_undo


def test_parts_past_the_budget_are_refused_until_one_is_taken_back():
    player = playing().drag((3, 3), (4, 3)).drag((3, 4), (4, 4)).drag((3, 5), (4, 5))
    assert "only 2 walls" in player.notice
    assert "only 1 fan:" in player.do("fan").click((5, 5), (6, 6)).notice
    assert len(player.do("eraser").click((3.5, 3)).walls) == 3  # a cut would make one more
    assert player.do("undo", "undo", "wall").drag((3, 5), (4, 5)).walls[-1] == ((3, 5), (4, 5))


def test_a_wall_dragged_too_far_stops_where_the_budget_ends():
    player = playing().drag((4, 3), (5, 3)).drag((3, 2), (3, 8))
    assert player.walls[-1] == ((3, 2), (3, 5))
    assert "4 m of wall" in player.notice


def test_the_pen_stops_where_the_wall_runs_out_and_says_so_once():
    player = playing().do("pen").press((-4, 7)).move(*((x / 4, 7) for x in range(-15, 16)))
    assert player.editor.notice.serial == 1
    assert player.editor.overlay().refused
    assert player.release((4, 7)).editor.puzzle.length.used == pytest.approx(4, abs=0.25)


def test_a_fan_stops_growing_at_the_puzzles_limits():
    player = playing().do("fan").drag((3, 3), (7, 8)).do("select")
    fan = player.drag(player.handle("aim"), (-8, 4)).scene["fan-1"]
    assert (fan.bounds, fan.acceleration) == ((3, 3, 5, 5), (-20, 0))


def test_buckets_cannot_be_filled_in_turn():
    player = playing(WEST).drag(*RAMP).wait(300)
    assert player.sim.summary()["drains"]["bucket"]["count"] >= 50
    assert player.do("mirror").sim.summary()["drains"]["bucket"]["count"] == 0


def test_nor_within_one_drag():
    player = playing(WEST).drag((0.6, 1.9), (-0.6, 2.8)).do("select").wait(300)
    player.press((0.6, 1.9)).move((-0.5, 2), (0.6, 3.7)).wait(400)
    drains = player.sim.summary()["drains"]
    assert drains["west"]["count"] >= 50 > drains["bucket"]["count"]
    assert not player.sim.summary()["solved"]
    assert not player.release((0.6, 3.7)).editor.puzzle.solved


def test_a_wall_that_is_still_in_the_hand_solves_nothing():
    player = playing().press(RAMP[0]).move(RAMP[1]).wait(300)
    assert not player.editor.puzzle.solved
    assert not player.release(RAMP[1]).editor.puzzle.solved
    assert player.wait(300).editor.puzzle.solved
    assert not player.do("undo").editor.puzzle.solved


def test_aiming_a_wall_leaves_a_pump_on_its_bucket():
    player = playing(Spout(name="pump", position=(5, 5), supply="bucket")).drag(*RAMP).wait(300)
    assert player.drag((3, 7), (4, 7)).scene["pump"].supply == "bucket"


def test_a_players_wall_carries_no_water():
    player = playing().drag(*RAMP).do("select").drag((0, 2.35), (3, 3))
    assert player.walls[-1] != RAMP
    assert not any(isinstance(edit, Move) for edit in player.edits)


def test_the_inspector_is_read_only_but_for_the_players_fan():
    def locks(player):
        found = sections(player.editor)
        return {section.title: {field.locked for field in section.fields} for section in found}

    assert locks(playing()) == locks(playing().drag(*RAMP)) == {"Forces": {True}}
    assert locks(playing().do("fan").click((3, 3))) == {"fan-1": {False}, "Forces": {True}}


@given(runs)
def test_no_inputs_break_the_locks_or_the_budget(run):
    def in_play(event):
        return not isinstance(event, Reload) and getattr(event, "name", "") != "author"

    player = playing()
    first = player.scene
    scene = play(player, [filter(in_play, burst) for burst in run]).send(Blur()).scene
    own = [item for item in scene.items if item.name in first]
    assert Scene(**first.values(), items=own, forces=scene.forces, puzzle=scene.puzzle) == first
    assert len(scene.of(Wall)) <= 3
    assert len(scene.of(Fan)) <= 1
    assert len(scene.items) - len(own) == len(scene.of(Wall)) - 1 + len(scene.of(Fan))
    assert player.editor.puzzle.length.used <= 4.00001
    assert not any(isinstance(edit, AddDroplets | Move) for edit in player.edits)


def test_a_player_makes_a_puzzle_tries_it_and_shares_it(tmp_path):
    author = Player(TAP).send(Switch("puzzle", True)).do("author")
    assert "needs a bucket" in author.notice
    author.do("drain").drag((1, 0), (8, 1)).send(Change(("drain-1",), "goal", 50))
    made = author.move((3, 2)).do("hose-on").wait(240).do("hose-off").scene
    assert author.editor.authoring
    assert author.editor.puzzle is None

    assert not author.do("author").wait(120).editor.puzzle.solved  # the hose's water is gone
    assert author.do("wall").drag(*RAMP).wait(300).editor.puzzle.solved
    assert not author.editor.puzzle.original
    save_scene(author.editor.document, tmp_path / "mine.toml")
    assert load_scene(tmp_path / "mine.toml") == made == author.do("author").scene
    assert author.do("undo").walls == [RAMP]
    assert author.editor.locked == {"jet", "drain-1"}


def test_a_puzzle_that_was_changed_is_no_longer_the_original():
    player = playing().do("author", "author")
    assert player.editor.puzzle.original
    player.do("author").send(Change(("bucket",), "goal", 1)).do("author")
    assert not player.editor.puzzle.original
