import copy

import pytest

import game
from game.engine import summary
from game.scene import edits
from game.scene.items.rule import RUN_READINGS
from game.scene.reading import scene_from_text
from game.scene.writing import scene_to_text
from tests.worlds import wall, world

TAP = game.Spout(name="tap", position=(0, 0), angle=0, rate=120)
BUCKET = game.Drain(name="bucket", bounds=(1, -1, 2, 1), bins=3)
GATE = wall((0.5, 2), (0.5, 3), name="gate")
SHUT = game.Rule(
    name="shut",
    when="drains.bucket.count",
    min=10,
    then=["tap.on=false", "gate.on=false"],
    otherwise=["tap.on=true"],
)


def pause(**values):
    """The tap is off from the end of tick 60 to the end of tick 121."""
    given = {"then": ["tap.on=false"], "otherwise": ["tap.on=true"]} | values
    return game.Rule(when="time", min=0.5, max=1, **given)


def test_then_and_otherwise_apply_in_the_very_tick_of_the_change():
    sim = world(TAP, pause())
    emitted = []
    for _ in range(130):
        sim.step()
        emitted.append(sim.counts.emitted)
    assert emitted == [*range(1, 61), *[60] * 61, *range(61, 70)]


def test_a_rule_counts_as_false_at_the_start_and_acts_only_on_a_change():
    sim = world(TAP, pause(otherwise=["tap.rate=0"]))
    sim.step(70)
    assert sim.counts.emitted == 60
    sim.set("tap", on=True)
    sim.step(10)
    assert sim.counts.emitted == 70


@pytest.mark.parametrize("rates", [(240, 360), (360, 240)])
def test_rules_are_read_in_the_files_order(rates):
    rules = [
        game.Rule(name=name, when="time", min=0, then=[f"tap.rate={rate}"])
        for name, rate in zip("ba", rates, strict=True)
    ]
    sim = world(TAP, *rules)
    sim.step(2)
    assert sim.counts.emitted == 1 + rates[1] // 120


def test_what_a_rule_sets_belongs_to_the_run():
    sim = world(TAP, pause(then=["spout.on=false", "air.density=2", "forces.gravity=0,-3"]))
    opened, fresh = sim.scene, copy.deepcopy(sim)
    sim.step(90)
    assert sim.scene is opened and sim.running_scene.air.density == 2
    held, twin = sim.snapshot(), copy.deepcopy(sim)
    sim.step(60)
    twin.step(60)
    later = sim.summary()
    sim.restore(held)
    sim.step(60)
    assert sim.summary() == twin.summary() == later
    sim.restart()
    for each in (sim, fresh):
        each.step(150)
    assert sim.checksum() == fresh.checksum() == later["checksum"]


def test_an_edit_leaves_the_rest_of_what_rules_set():
    sim = world(TAP, pause(then=["tap.on=false", "air.density=2"]))
    sim.step(70)
    sim.set("tap", speed=1, name="jet")
    sim.add(game.Air(density=1))
    sim.step(10)
    assert sim.counts.emitted == 60 and sim.scene["jet"].on
    assert sim.running_scene.air == sim.scene.air


def test_a_recording_of_a_ruled_run_holds_no_edit_and_verifies(tmp_path):
    sim = world(TAP, BUCKET, GATE, SHUT)
    with sim.record(tmp_path / "ruled.replay"):
        sim.step(120)
    assert sim.counts.emitted < 40 and '"edit"' not in (tmp_path / "ruled.replay").read_text()
    game.verify(tmp_path / "ruled.replay", input=True)


def test_reading_a_path_hashes_nothing(monkeypatch):
    monkeypatch.delattr(summary, "checksum")
    sim = world(TAP, BUCKET, GATE, SHUT)
    sim.step(120)
    assert not sim.running_scene["tap"].on


def test_every_path_that_a_rule_may_read_is_in_the_summary():
    probe = game.Probe(bounds=(0, 0, 1, 1))
    sim = world(BUCKET, GATE.changed({"omega": 1}), game.Sprinkler(position=(0, 0)), probe)
    sim.add(game.Body(name="ball", circles=[(0, 0, 1)]))
    sim.add(game.Hinge(body="ball", position=(0, 0)))

    def paths(value, path):
        inside = dict(enumerate(value)) if isinstance(value, list) else value
        if not isinstance(inside, dict):
            return {".".join(path)}
        return {found for key in inside for found in paths(inside[key], [*path, str(key)])}

    allowed = {path for item in sim.scene.items for path in item.readings()}
    assert allowed | set(RUN_READINGS) == paths(sim.summary(), []) - {"checksum"}


def test_a_rule_follows_renames_and_outlasts_what_it_only_sets():
    sim = world(TAP, BUCKET, GATE, SHUT)
    sim.set("tap", name="jet")
    sim.set("bucket", name="pail")
    sim.remove("gate")
    rule = sim.scene["shut"]
    assert (rule.when, rule.then) == ("drains.pail.count", ("jet.on=false",))
    assert scene_from_text(scene_to_text(sim.scene)) == sim.scene
    sim.step(120)
    assert sim.counts.emitted < 40
    sim.remove("pail")
    sim.step()
    assert "shut" not in sim.scene


def test_an_edit_that_would_break_a_rule_is_refused():
    sim = world(BUCKET, game.Rule(when="drains.bucket.bins.2", min=1))
    with pytest.raises(game.SceneError, match=r"would break rule-1\.when"):
        sim.set("bucket", bins=2)
    body = game.Body(name="raft", circles=[(0, 0, 1)], lines=[[(0, 0), (1, 0)]])
    scene = game.Scene(items=[body, pause(then=["raft.lines=[]"], otherwise=[])])
    with pytest.raises(game.SceneError, match=r"would break rule-1\.then"):
        edits.apply(scene, edits.Set("raft", {"circles": []}))


def test_an_edit_is_refused_if_a_rule_for_its_kind_or_a_limit_would_then_fail():
    sim = world(TAP, pause(then=["body.circles=[]"]), pause(then=["tap.pool=15000000"]))
    with pytest.raises(game.SceneError, match=r"would break rule-1\.then.*body-1"):
        sim.add(game.Body(circles=[(0, 0, 1)]))
    with pytest.raises(game.SceneError, match=r"would break rule-2\.then.*pool slots"):
        sim.add(game.Spout(position=(0, 0), pool=6_000_000))
    with pytest.raises(game.SceneError, match=r"^then: .*too fine"):
        sim.add(pause(then=["liquid.spacing=1e-5"]))


def test_of_two_rules_that_pass_a_limit_together_the_first_applies():
    rules = [pause(then=[f"{name}.pool=15000000"]) for name in ("tap", "jet")]
    sim = world(TAP, TAP.changed({"name": "jet"}), *rules)
    sim.step(61)
    sim.set("scene", title="Still editable")
    assert [each.pool for each in sim.running_scene.of(game.Spout)] == [15_000_000, TAP.pool]


def test_a_rule_adds_liquid_at_its_own_spacing_where_the_default_would_be_too_fine():
    rule = game.Rule(when="time", min=0, then=["liquid.spacing=5"])
    sim = game.Simulation(game.Scene(world=game.World(bounds=(0, 0, 999, 9)), items=[rule]))
    sim.step()
    assert sim.running_scene.liquid.spacing == 5


@pytest.mark.parametrize("name", ["label", "body", "rule"])
def test_a_rule_follows_an_item_that_is_named_as_a_kind(name):
    rule = pause(then=[f"{name}.on=false"], otherwise=[])
    sim = world(wall((0, 0), (1, 0), name=name), rule)
    removed = copy.deepcopy(sim)
    sim.set(name, name="gate")
    removed.remove(name)
    assert (sim.scene["rule-1"].then, removed.scene["rule-1"].then) == (("gate.on=false",), ())


def test_no_item_takes_the_name_of_a_kind_that_a_rule_sets_unless_the_rule_fits_it():
    sim = world(GATE, pause(then=["body.density=100"], otherwise=[]))
    with pytest.raises(game.SceneError, match="would break rule-1"):
        sim.set("gate", name="body")
    with pytest.raises(game.SceneError, match="would break rule-1"):
        sim.add(wall((0, 0), (1, 0), name="body"))


def test_a_wall_that_a_rule_has_reshaped_can_be_moved():
    rule = game.Rule(when="time", min=0, then=["gate.points=[[0, 0], [1, 0], [1, 1]]"])
    sim = world(GATE, rule)
    sim.step()
    sim.move("gate", [(1, 2), (1, 3)])
    sim.step()
    assert sim.running_scene["gate"].points == ((1, 2), (1, 3))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('when = "drains.buckit.count"', "did you mean 'drains.bucket.count'"),
        ('when = "drains.bucket"', "no number in the summary"),
        ('when = "checksum"', "no number in the summary"),
        ('when = "drains.bucket.bins.3"', "no number in the summary"),
        ('then = ["tapp.on=false"]', "did you mean 'tap'"),
        ('then = ["tap.onn=false"]', "did you mean 'on'"),
        ('otherwise = ["tap.rate=-1"]', "out of range"),
        ('then = ["tap off"]', "expected NAME.KEY=VALUE"),
        ('then = ["seed=3"]', "restarts"),
        ('then = ["world.tick_rate=60"]', "restarts"),
        ('then = ["tap.name=jet"]', "cannot change a name"),
        ('then = ["tap.pool=20000000", "water.bounds=0,0,9,9"]', "pool slots"),
        ('then = ["liquid.spacing=1e-5"]', "too fine"),
        ('then = ["liquid.density=900", "world.bounds=0,0,999,9"]', "too fine"),
        ('then = ["body.circles=[]"]', "ball"),
        ('then = ["raft.circles=[]", "raft.lines=[]"]', "raft"),
        ("max = 0", "could never hold"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_line(line, cause):
    pond, ball = game.Water(bounds=(0, 0, 1, 1)), game.Body(name="ball", circles=[(0, 0, 1)])
    raft = ball.changed({"name": "raft", "lines": [[(0, 0), (1, 0)]]})
    scene = game.Scene(items=[TAP, BUCKET, pond, raft, ball, pause()])
    text = scene_to_text(scene) + "[[rule]]\nmin = true\n"
    text += ("" if line.startswith("when") else 'when = "solved"\n') + line
    with pytest.raises(game.SceneError, match=f"line {len(text.splitlines())}: .*{cause}"):
        scene_from_text(text)
