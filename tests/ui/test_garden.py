import game
from tests.editor.test_garden_tools import BOWL, LIQUID, TAP

PROBE = game.Probe(name="tank", bounds=(-1, 2, 1, 4))
SUMP = game.Drain(name="sump", bounds=(3, 0, 4, 1))


def test_a_rule_is_made_from_lists(play):
    player = play(game.Scene(items=[TAP, BOWL, PROBE, SUMP]))
    for label in ("Add a rule", "tank", "sump", "below"):
        player.press(label)
    player.enter("Value", "40")
    for label in ("tap", "bowl", "switch", "friction"):
        player.press(label)
    player.enter("To", "0,5")
    rule = player.scene["rule-1"]
    assert (rule.when, rule.min, rule.max) == ("drains.sump.count", None, 40)
    assert rule.then == ("bowl.friction=0.5",)
    player.keys("Esc")
    assert "When sump count is below 40: bowl friction to 0.5." in player.text()


def test_a_supply_is_picked_from_a_list(play):
    player = play(game.Scene(items=[TAP, SUMP]))
    player.click(player.at(TAP.position))
    for label in ("the mains", "sump"):
        player.press(label)
    assert player.scene["tap"].supply == "sump"


def test_spray_in_a_bowl_offers_to_pool(play):
    player = play(game.Scene(items=[TAP, BOWL]))
    player.wait(4.2)
    player.press("Let it pool")
    assert player.scene.liquid and "never fills" not in player.text()


def test_save_with_the_water(play, tmp_path):
    game.save_scene(game.Scene(items=[TAP, BOWL], liquid=LIQUID), tmp_path / "pond.toml")
    player = play(tmp_path / "pond.toml")
    player.wait(1.2)
    player.keys(" ")
    alive = player.shell.own.sim.counts.alive
    player.press("File")
    player.press("Save with the water")
    assert game.Simulation(game.load_scene(tmp_path / "pond.toml")).counts.alive == alive > 100
