import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.editor.controls import CONTROLS, TOOLS
from game.editor.inputs import (
    REVISION,
    Action,
    Blur,
    Change,
    Leave,
    Motion,
    Paste,
    Press,
    Release,
    Select,
    Speed,
    Switch,
)
from game.replay.session import Session
from game.scene.items import Spout, Wall
from game.scene.scene import Scene
from tests.replay.plays import (
    GARDEN,
    SCALE,
    append,
    click,
    drag,
    rows,
    run,
    swap,
    verify_both_ways,
    write_rows,
)


@pytest.fixture
def record(tmp_path):
    return tmp_path / "run.replay"


@pytest.fixture
def session(record):
    """At tick 60, with a wall drawn from tick 28 to 31, and a spout placed at tick 50."""
    session = Session(GARDEN, record=record, journal=False)
    run(session, 28)
    drag(session, "wall", (-1, 1.5), (1, 1.75))
    run(session, 19)
    click(session, "spout", (3, 3))
    run(session, 10)
    yield session
    session.close()


def state(session):
    editor = session.editor
    return session.sim.summary(), session.sim.scene, editor.tool, editor.selection, editor.busy


def test_a_seek_lands_on_the_bits_of_the_straight_run():
    """With resting droplets, a part-used pool, and snapshots taken in the middle of a drag."""
    session, straight = Session(GARDEN, journal=False), []
    script = {5: Action("wall"), 6: Press(-1, 1.5, SCALE), 7: Release(1, 1.5, SCALE)}
    script |= {60: Action("select"), 61: Press(0.5, 1.5, SCALE), 85: Release(1, 2.5, SCALE)}
    script |= {tick: Motion(0.5, 1.5 + (tick - 61) / 30, SCALE) for tick in range(62, 85)}
    script |= {90: Action("hose-on"), 104: Action("hose-off"), 108: Action("undo")}
    for tick in range(120):
        if tick in script:
            session.handle(script[tick])
        straight.append(state(session))
        session.step()
    straight.append(state(session))
    assert straight[70][-1] and (abs(session.sim.droplets().velocity) < 1e-9).all(axis=1).any()
    for tick in random.Random(1).sample(range(121), 121):
        session.seek(tick)
        assert state(session) == straight[tick]
    session.seek(70)
    run(session, 50)
    assert state(session) == straight[120] and not session.in_past


def test_edits_are_marked(session):
    (first, last), spout = session.marks
    assert 28 <= first <= last == 31 and spout == (50, 50)


def test_stepping_back_goes_one_tick_at_a_time_and_stops_at_the_start(session):
    for _ in range(3):
        session.step_back()
    session.continue_seek(60)
    assert (session.tick, session.end) == (57, 60)
    session.seek(0)
    session.step_back()
    session.continue_seek(60)
    assert session.tick == 0


def test_a_long_seek_is_spread_over_frames_and_loses_no_input(played):
    session, frames = Session.watch(played, journal=False), 0
    session.begin_seek(40)
    click(session, "spout", (3, 3))
    while session.seeking is not None:
        session.step()
        session.continue_seek(0)
        frames += 1
    assert (frames, session.tick, len(session.sim.scene.of(Spout))) == (40, 40, 2)


def test_a_seek_that_is_called_off_loses_nothing(session, record):
    click(session, "spout", (4, 4))
    session.begin_seek(10)
    session.seek(60)
    session.close()
    assert sum("edit" in row and row["tick"] == 60 for row in rows(record)) >= 1
    verify_both_ways(record)


def test_looking_around_in_the_past_keeps_the_future(session, record):
    end = state(session)
    session.seek(35)
    click(session, "select", (6, 7.3125))
    run(session, 5)
    assert session.editor.selection == ("shelf",) and session.end == 60
    run(session, 20)
    assert state(session) == end
    assert list(record.parent.glob("*.replay")) == [record]


def test_a_tool_picked_in_the_past_is_still_in_hand_at_the_present(session, record):
    session.seek(55)
    session.handle(Action("wall"))
    run(session, 10)
    session.handle(Press(3, 5, SCALE))
    session.handle(Release(4, 5, SCALE))
    session.close()
    assert len(session.sim.scene.of(Wall)) == 3
    assert list(record.parent.glob("*.replay")) == [record]
    verify_both_ways(record)


def test_editing_the_past_starts_a_new_future_and_keeps_the_old_one_beside(session, record):
    old_end = session.sim.checksum()
    session.seek(35)
    session.handle(Action("sprinkler"))
    run(session, 7)
    session.handle(Press(-3, 3, SCALE))
    session.handle(Release(-3, 3, SCALE))
    assert (session.in_past, session.end, session.marks[-1][1]) == (False, 42, 42)
    run(session, 30)
    new_end = state(session)
    session.seek(51)
    assert len(session.sim.scene.of(Spout)) == 1
    session.seek(72)
    assert state(session) == new_end
    session.close()

    old = record.with_name("run-old-1.replay")
    assert session.take_notices() == [f"The old future is kept in {old}"]
    assert (verify_both_ways(old).ticks, verify_both_ways(record).ticks) == (60, 72)
    assert rows(old)[-1]["check"]["checksum"] == old_end


def test_undo_in_the_past_takes_back_what_was_last_done_then(session):
    session.seek(40)
    session.handle(Action("undo"))
    assert session.sim.scene == GARDEN


def test_saving_in_the_past_saves_the_future_too(session, tmp_path):
    session.seek(5)
    assert verify_both_ways(session.save(tmp_path / "saved.replay")).ticks == 60


def test_a_drag_under_way_ends_when_time_jumps(session):
    session.handle(Action("hose-on"))
    session.seek(10)
    session.seek(60)
    assert not session.editor.busy


@pytest.mark.parametrize("snapshots", [0, 1, 6])
def test_snapshots_stay_within_the_budget(snapshots):
    probe = Session(GARDEN, journal=False)
    first = probe.snapshot_bytes
    run(probe, 300)
    budget = first + snapshots * (probe.sim.snapshot().nbytes + 1000)
    session = Session(GARDEN, journal=False, budget=budget)
    for _ in range(400):
        session.step()
        assert session.snapshot_bytes <= budget
    session.seek(300)
    assert session.sim.checksum() == probe.sim.checksum()


def test_retracing_gives_every_tick_and_changes_nothing(session):
    before = state(session)
    retraced = [(sim.tick, sim.checksum()) for sim in session.retrace(41)]
    assert state(session) == before
    assert [tick for tick, _ in retraced] == list(range(40, 61))
    for tick, checksum in retraced:
        session.seek(tick)
        assert tick == 50 or session.sim.checksum() == checksum


def test_watching_shows_the_pointer_stops_at_the_end_and_writes_nothing(played, journals):
    before = played.read_bytes()
    session = Session.watch(played)
    assert session.pointer is None
    run(session, 12)
    assert session.pointer == ((-1, 1.5), True) and session.editor.tool == "wall"
    run(session, 100)
    assert session.pointer == ((1, 1.75), False) and session.finished and session.tick == 45
    session.close()
    assert played.read_bytes() == before and not journals.exists()


def test_watching_reaches_an_expectation_past_the_last_check(played):
    append(played, '{"tick": 90, "expect": "time", "max": 1}\n')
    session = Session.watch(played)
    session.seek(90)
    assert session.tick == 90


def older_physics(path):
    header, *rest = rows(path)
    stale = [
        row | {"check": row["check"] | {"checksum": "0"}} if "check" in row else row for row in rest
    ]
    write_rows(path, [header | {"physics": 0}, *stale])


@pytest.mark.parametrize("tick", [14, 33, 999])
@pytest.mark.parametrize(
    "age",
    [
        lambda path: None,
        older_physics,
        lambda path: swap(path, f'"editor":{REVISION}', '"editor":0'),
        lambda path: swap(path, '"type":"press","x":-1.0', '"type":"press","x":-2.0'),
        lambda path: swap(path, '"seed":7', '"seed":8'),
        lambda path: append(path, '{"tick": 70, "expect": "time", "max": 1}\n'),
        lambda path: path.write_text("".join(path.read_text().splitlines(True)[:7])[:-1]),
        lambda path: write_rows(path, [row for row in rows(path) if "check" not in row]),
    ],
)
def test_whatever_was_taken_over_saves_a_replay_that_verifies(played, tmp_path, age, tick):
    age(played)
    before = played.read_bytes()
    session = Session.watch(played, journal=False)
    session.seek(tick)
    walls, start = session.sim.scene.of(Wall), session.tick
    assert walls[-1].points[0] == (-1, 1.5)
    click(session, "spout", (3, 3))
    assert not session.watching and session.sim.scene.of(Wall) == walls
    run(session, 25)
    session.seek(start + 12)
    session.handle(Action("undo"))
    assert len(session.sim.scene.of(Spout)) == 1
    verify_both_ways(session.save(tmp_path / "mine.replay"))
    assert played.read_bytes() == before


def test_taking_over_an_older_replay_runs_no_tick_again(played, monkeypatch):
    older_physics(played)
    session = Session.watch(played, journal=False)
    session.seek(40)
    session.seek(33)
    with monkeypatch.context() as patch:
        patch.delattr(type(session.sim), "step")
        session.take_over()
    assert verify_both_ways(session.save(played.with_name("mine.replay"))).checks == 4


def test_a_scripted_recording_can_be_taken_over_with_no_edit(scripted, tmp_path):
    session = Session.watch(scripted, journal=False)
    session.seek(20)
    session.take_over()
    run(session, 40)
    assert (session.sim.scene["jet"].speed, session.sim.scene["shelf"].elasticity) == (5.5, 0.3)
    assert verify_both_ways(session.save(tmp_path / "mine.replay")).ticks == 60


@pytest.mark.parametrize("frame_rate", [30, 144, 240])
def test_no_click_is_lost_or_doubled_at_any_frame_rate(record, frame_rate):
    session = Session(Scene(), record=record, journal=False)
    session.handle(Action("spout"))
    chance, owed, clicks = random.Random(frame_rate), 0.0, 0
    while clicks < 100:
        paused = 40 <= clicks < 60
        session.handle(Speed(0 if paused else 1))
        for _ in range(min(chance.choice([0, 1, 1, 3]), 100 - clicks)):
            session.handle(Press(clicks % 10 - 5, 0.5 + clicks // 10 * 0.8, SCALE))
            session.handle(Release(clicks % 10 - 5, 0.5 + clicks // 10 * 0.8, SCALE))
            clicks += 1
        ticks, owed = divmod(owed + (not paused) * 120 / frame_rate, 1)
        run(session, int(ticks))
    session.close()
    assert len(session.sim.scene.of(Spout)) == 100
    verify_both_ways(record)


ACTIONS = [name for name, control in CONTROLS.items() if not control.window] + ["hose-off"]


def random_inputs(chance, scene):
    """An endless stream, mostly of whole drags, with every other kind of input in between."""

    def pointer(kind):
        scale = chance.choice([SCALE, SCALE, 0.05])  # as if the window were resized
        return kind(chance.uniform(-2, 2), chance.uniform(0, 3), scale, chance.random() < 0.2)

    while True:
        name = chance.choice([item.name for item in scene().items] or ["nothing"])
        yield from chance.choice(
            [
                [pointer(Press), pointer(Motion), pointer(Motion), pointer(Release)],
                [
                    Action(chance.choice(list(TOOLS))),
                    pointer(Press),
                    pointer(Motion),
                    pointer(Release),
                ],
                [Select((name,)), Action(chance.choice(ACTIONS))],
                [Action(chance.choice(["undo", "undo", "redo", "restart", "hose-on", "hose-off"]))],
                [chance.choice([pointer(Press), pointer(Release), Blur(), Leave()])],
                [Change((name,), "elasticity", chance.random(), held) for held in (True, False)],
                [Change(("forces",), "gravity", (chance.uniform(-3, 3), -9))],
                [Change(("world",), "tick_rate", chance.choice([10, 20, 33]))],
                [Switch(chance.choice(["air", "box", "puzzle"]), chance.random() < 0.5)],
                [Paste({"wall": [{"points": ((0, 0), (1, chance.random()))}]})],
            ]
        )


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.sampled_from([5, 13, 30, 144]))
def test_any_play_with_seeks_saves_replays_that_verify_both_ways(
    tmp_path_factory, seed, frame_rate
):
    folder, chance = tmp_path_factory.mktemp("play"), random.Random(seed)
    session = Session(GARDEN, record=folder / "record.replay", journal=False)
    inputs = random_inputs(chance, lambda: session.sim.scene)
    owed, speed = 0.0, 1
    for _ in range(80):
        luck = chance.random()
        if luck < 0.05:
            session.begin_seek(chance.randint(-1, session.end + 3))
        elif luck < 0.08:
            session.step_back()
        elif luck < 0.2:
            session.handle(Speed(speed := chance.choice([0, 0.25, 1, 1, 4])))
        elif luck < 0.22:
            session.save(folder / f"saved-{session.tick}.replay")
        for _ in range(chance.choice([0, 0, 1, 1, 4])):
            session.handle(next(inputs))
        session.continue_seek(chance.choice([0, 60]))
        ticks, owed = divmod(owed + speed * session.sim.scene.world.tick_rate / frame_rate, 1)
        run(session, int(ticks))
    session.seek(session.end)
    checksum = session.sim.checksum()
    session.close()
    assert rows(folder / "record.replay")[-1]["check"]["checksum"] == checksum
    for path in folder.iterdir():
        verify_both_ways(path)


def test_large_snapshots_take_turns_in_the_same_memory_and_stay_exact():
    jet = Spout(position=(0, 1), rate=20_000, pool=20_000, lifetime=0.9, angle_spread=20)
    budget = 7 * 2**20  # three snapshots
    session = Session(Scene(world=GARDEN.world, items=[jet]), journal=False, budget=budget)
    straight, held = [], []
    for _ in range(200):
        straight.append(session.sim.checksum())
        session.step()
        held.append(session.snapshot_bytes)
    assert budget / 2 < max(held) <= budget
    for tick in (199, 20, 130, 129, 60, 195):
        session.seek(tick)
        assert session.sim.checksum() == straight[tick] and session.snapshot_bytes <= budget


def test_a_huge_scene_keeps_one_snapshot_near_now_and_one_well_before(monkeypatch):
    monkeypatch.setattr("game.replay.keyframes._BYTES_A_TICK", 1)  # makes this one huge
    jet = Spout(position=(0, 1), rate=20_000, pool=20_000, lifetime=0.9, angle_spread=20)
    session = Session(Scene(world=GARDEN.world, items=[jet]), journal=False, budget=4 * 2**20)
    run(session, 850)
    near, earlier = (next(session.retrace(tick)).tick for tick in (850, 700))
    assert near >= 850 - 120 and earlier >= 850 / 3
