import csv
import random

import pytest

from game.editor.inputs import Change
from game.replay.session import Session
from game.replay.verify import verify
from game.scene.lab import Lab
from game.scene.reading import load_scene
from game.scene.scene import Scene

STEPS = 25


def click_a_droplet(player, nth=0):
    drops = player.shell.session.sim.droplets()
    player.click(player.at(drops.position[nth]))
    player.wait(0.2)
    return f"{drops.source[nth]} #{drops.id[nth]}"


@pytest.mark.parametrize("scene", ["lesson-spray", "sprinkler"])
def test_a_teacher_types_three_values_clicks_a_drop_and_reads_its_release(play, scene):
    player = play(scene)
    player.press("Scene")
    for label, value in [("Length", "1"), ("Omega", "2"), ("Speed", "3")]:
        player.enter(label, value)
    player.keys("R")
    player.wait(0.4)
    player.keys(" ")
    assert click_a_droplet(player) in player.text()
    assert "Release speed 3.162 m/s Angle from radial 18.4°" in player.text()
    assert "Radial part 3.000 m/s Tangential part 1.000 m/s" in player.text()


def test_a_world_narrowed_past_its_emitter_says_where_the_water_went(play):
    player = play("sprinkler")
    assert "outside the world" not in player.text()
    player.shell.session.handle(Change(("world",), "bounds", 0.1, index=0))
    player.wait(0.3)
    assert "Water from arm starts outside the world" in player.text()


def test_a_teacher_measures_the_ranges_and_exports_the_flights(play, tmp_path):
    player = play("lesson-range")
    player.wait(2)
    scene = player.scene
    for x, reading, jets in [(8.7, "8.828 m", "low and high"), (10.3, "10.194 m", "middle")]:
        player.drag(player.at((0.1, 0.1)), player.at((x, 0.1)))
        assert f"Length {reading} Angle 0.0°" in player.text()
        assert f"From launch to landing of {jets}." in player.text()
    player.flip("Export with decimal commas")
    player.keys("E", "Ctrl+A")
    player.type(str(tmp_path / "ranges.csv"))
    player.keys("Enter")
    with (tmp_path / "ranges.csv").open(newline="") as file:
        last = {row["source"]: row["x (m)"] for row in csv.DictReader(file, delimiter=";")}
    ranges = {source: round(float(x.replace(",", ".")), 3) for source, x in last.items()}
    assert ranges == {"low": 8.828, "middle": 10.194, "high": 8.828}
    assert player.scene == scene and not player.shell.session.unsaved


def test_picking_a_tool_puts_the_ruler_down(play):
    player = play()
    player.keys("U")
    player.draw_wall()
    assert [item.table for item in player.scene.items] == ["wall"]


@pytest.mark.parametrize(("key", "why"), [("V", "sprinkler"), ("P", "Click"), ("E", "nothing")])
def test_an_instrument_with_nothing_to_work_on_says_so(play, key, why):
    player = play()
    player.keys("L")
    before = player.text()
    player.keys(key)
    assert player.text().count(why) == before.count(why) + 1


def test_a_lesson_that_follows_a_misspelt_name_says_so(play):
    player = play(Scene(lab=Lab(follow="jte")))
    player.frame()
    assert "no emitter or body named 'jte'" in player.text()


def test_a_droplet_can_be_followed_in_a_replay(play, tmp_path):
    session = Session(load_scene("sprinkler"), journal=False)
    for _ in range(100):
        session.step()
    watched = Session.watch(session.save(tmp_path / "run.replay"))
    player = play(watched)
    player.wait(0.5)
    player.keys(" ")
    click_a_droplet(player)
    assert "Radial part 0.300 m/s Tangential part 0.157 m/s" in player.text()
    assert watched.watching


@pytest.mark.parametrize("lesson", ["spray", "range"])
def test_instruments_used_at_random_with_edits_and_rewinds_leave_a_true_replay(
    play, tmp_path, lesson
):
    player, chance = play(f"lesson-{lesson}"), random.Random(lesson)
    session = player.shell.session
    player.wait(0.5)
    for _ in range(STEPS):
        area = player.window.viewport.area
        first, second = (
            (chance.randrange(area.left, area.right), chance.randrange(area.top, area.bottom))
            for _ in range(2)
        )
        match chance.randrange(7):
            case 0:
                session.seek(chance.randint(0, session.end))
            case 1:
                player.drag(first, second)
            case 2 if session.sim.counts.alive:
                player.keys("1")
                click_a_droplet(player, chance.randrange(session.sim.counts.alive))
            case 3:
                player.press("Lab")
                player.press(chance.choice(["droplet", "drain", "Trails", "Closed form"]))
            case 4:
                player.keys(*chance.choice([["Ctrl+A", "Delete"], ["Ctrl+Z"], ["R"], ["5"], ["7"]]))
            case _:
                player.keys(chance.choice(["U", "V", "P", "C", "Esc"]))
        player.frame(elapsed=0.05)
    verify(session.save(tmp_path / "run.replay"), input=True)


def test_a_lessons_controls_stand_in_the_lab_tab_beside_its_law(play):
    player = play("lesson-wheel")
    assert player.window.inspector.shows_lab
    player.enter("Damping", "2")
    player.wait(0.2)
    assert player.scene["load"].damping == 2 and "Best load" in player.text()
    player.press("boyle")
    player.wait(0.2)
    assert "This law needs liquid" in player.text()
