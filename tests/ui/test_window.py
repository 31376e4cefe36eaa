import pygame
import pytest

from game.editor.controls import CONTROLS
from game.render.thumbnails import Thumbnails
from game.replay.reading import read_replay
from game.replay.session import Session
from game.replay.verify import verify
from game.scene.catalog import bundled_scenes
from game.scene.items import Spout, Wall
from game.scene.scene import Scene
from game.ui import transport
from game.ui.dialogs.gallery import Tile
from game.ui.preferences import Settings
from game.ui.widgets.basic import Button, ToolButton
from tests.ui.player import down, key_events, move, up


@pytest.mark.parametrize("frames_a_second", [30, 144, 240])
def test_a_hundred_clicks_make_a_hundred_spouts_and_the_replay_verifies(
    play, tmp_path, frames_a_second
):
    player = play(record=tmp_path / "clicks.replay", size=(812, 508))
    player.keys("4")
    events = []
    for number in range(100):
        pixel = player.at((number % 10 * 1.4 - 7, number // 10 * 0.8 + 1))
        events += [move(pixel), down(pixel), up(pixel)]
        if number % 30 == 29:
            events += key_events("Space")
    for start in range(0, len(events), 11):  # so that a frame ends in any part of a click
        player.frame(*events[start : start + 11], elapsed=1 / frames_a_second)
    assert len(player.scene.of(Spout)) == 100
    player.close()
    verify(tmp_path / "clicks.replay", input=True)


@pytest.mark.parametrize(
    "ending", [up((-50, 9000)), up((1000, 300)), pygame.Event(pygame.WINDOWFOCUSLOST)]
)
def test_a_drag_ends_outside_the_window_over_a_panel_and_when_focus_is_lost(play, ending):
    player = play()
    player.keys("3")
    player.frame(down(player.at((0, 4))), move(player.at((2, 5))))
    assert player.shell.editor.busy
    player.frame(ending)
    assert not player.shell.editor.busy
    before = player.scene
    player.frame(move(player.at((-4, 2))))
    assert player.scene == before


def test_the_wheel_zooms_on_the_pointer_a_right_drag_pans_and_home_fits(play):
    player = play()
    fitted, pixel = player.window.viewport.camera, player.at((3, 2))
    player.frame(move(pixel), pygame.Event(pygame.MOUSEWHEEL, y=3))
    assert player.window.viewport.camera.scale > 1.5 * fitted.scale
    assert player.at((3, 2)) == pytest.approx(pixel, abs=1)
    player.drag(pixel, (pixel[0] - 40, pixel[1] - 25), button=3)
    assert player.at((3, 2)) == pytest.approx((pixel[0] - 40, pixel[1] - 25), abs=1)
    player.keys("Home")
    assert player.window.viewport.camera == fitted


def test_speed_changes_how_many_ticks_run_and_stepping_runs_one(play):
    player = play()
    player.keys("-", "-")
    start = player.shell.session.tick
    player.wait(1)
    assert player.shell.session.tick - start == 30
    player.keys(".", ".", ",")
    player.wait(0.2)
    assert player.shell.session.tick - start == 31


def test_editing_neither_pauses_nor_unpauses_and_esc_never_quits(play):
    player = play()
    for paused in (False, True):
        player.draw_wall()
        player.keys("Ctrl+Z", "Esc", "Esc")
        assert (player.shell.accumulator.paused, player.shell.leaving) == (paused, False)
        player.keys("Space")


def test_a_held_key_repeats_only_what_should_repeat(play):
    player = play()
    for key in ("Space", "."):
        pressed, released = key_events(key)
        player.frame(pressed, pressed, pressed, pressed, released)
    assert (player.shell.accumulator.paused, player.shell.session.tick) == (True, 4)


def test_a_paused_window_draws_nothing(play, monkeypatch):
    player = play("sprinkler")
    player.keys("Space")
    player.wait(0.2)
    shown = []
    monkeypatch.setattr(player.screen, "show", lambda: shown.append(True))
    player.wait(1)
    assert not shown
    player.keys(".")
    assert shown


def test_every_key_has_a_button_that_shows_it(play):
    player = play()
    keys = set()
    for element, tool in player.widgets(ToolButton):
        player.frame(move(element.on_screen(tool).center))
        keys |= {*player.text().split(), *(button.key for _, button in player.widgets(Button))}
    for menu in ("File", "Edit", "View"):
        player.press(menu)
        keys |= {button.key for _, button in player.widgets(Button)}
    assert {control.key for control in CONTROLS.values()} <= keys


def test_every_control_of_the_window_does_something(play):
    player = play("sprinkler")
    sent = []
    player.shell.own.handle = sent.append
    for control in CONTROLS.values():
        if control.window:
            player.window.actions.run(control.action)
            player.frame()
            player.shell.close_dialog()
    assert not [each for each in sent if getattr(each, "name", "") in CONTROLS]


def test_copied_items_paste_into_another_scene(play):
    player = play(Scene(items=[Wall(points=[(0, 1), (2, 1)], elasticity=0.9)]))
    player.keys("Ctrl+A", "Ctrl+C", "Ctrl+N", "Ctrl+V")
    assert [wall.elasticity for wall in player.scene.items] == [0.9]


def test_dragging_the_timeline_lands_on_the_bits_of_the_straight_run(play):
    player = play("sprinkler")
    sim, checksums = player.shell.session.sim, {}
    player.keys("Space")
    for _ in range(40):
        checksums[sim.tick] = sim.checksum()
        player.shell.session.step()
    bar = player.window.root.elements["time"].panel.rect
    player.drag((bar.right - 20, bar.top + 15), (bar.centerx, bar.top + 90))
    player.wait(0.5)
    assert sim.tick == 20
    assert sim.checksum() == checksums[20]


def test_watching_stops_at_the_end_and_taking_over_leaves_the_file_alone(play, tmp_path):
    path = tmp_path / "play.replay"
    first = play(record=path)
    first.draw_wall()
    first.wait(0.3)
    first.close()
    recorded = path.read_bytes()
    player = play(Session.watch(path))
    player.wait(1)
    assert player.shell.accumulator.paused
    assert player.scene == first.scene
    player.press("Take over")
    player.wait(0.2)
    assert player.shell.session.tick > first.shell.session.tick
    player.close()
    assert path.read_bytes() == recorded


def test_a_full_pool_is_announced(play):
    player = play(Scene(items=[Spout(name="jet", position=(0, 1), pool=10)]))
    player.wait(0.5)
    assert "Pool full at jet" in player.text()


def test_theme_and_text_size_are_remembered(play):
    player = play()
    player.keys("Ctrl+T", "Ctrl+=")
    assert (player.shell.theme.name, player.shell.theme.scale) == ("light", 1.1)
    assert Settings.load() == Settings(theme="light", text_size=1.1)


def test_f2_never_overwrites_a_picture(play, tmp_path):
    player = play()
    player.keys("F2", "F2")
    sizes = [pygame.image.load(path).size for path in tmp_path.rglob("*.png")]
    assert sizes == [player.window.viewport.area.size] * 2


@pytest.mark.parametrize(("gap", "points"), [(0.2, 3), (0.6, 2)])
def test_a_double_click_is_timed_from_the_first_click(play, gap, points):
    player = play(Scene(items=[Wall(points=[(-4, 4), (4, 4)])]))
    player.keys("Space")
    pixel = player.at((1, 4))
    player.frame(move(pixel), down(pixel), up(pixel), elapsed=0.25)
    player.frame(down(pixel), up(pixel), elapsed=gap)
    assert len(player.scene.items[0].points) == points


def test_the_water_tool_fetches_the_liquid_s_kernels_and_pours(play):
    player = play()
    player.keys("9")
    player.drag(player.at((0, 4)), player.at((1, 5)))
    player.wait(0.1)
    assert player.scene.liquid is not None
    assert player.shell.session.sim.counts.alive > 0


def test_a_scene_is_picked_from_the_gallery_by_pointer_or_by_keys(play, monkeypatch):
    monkeypatch.setattr(Thumbnails, "get", lambda self, path: pygame.Surface((16, 9)))
    player, paths = play(), list(bundled_scenes().values())
    player.press("Gallery")
    element, tile = player.widgets(Tile)[2]
    assert tile.picture is not None
    player.click(element.on_screen(tile).center)
    assert player.shell.own.source == paths[2]
    player.keys("Ctrl+G", "Right", "Right", "Enter")
    assert (player.shell.own.source, player.shell.dialog) == (paths[1], None)


def test_a_tip_comes_for_a_resting_pointer_but_not_over_what_was_just_used(play):
    player = play()
    button = player.beside("Integrator", Button).center
    player.frame(move(button))
    player.wait(0.8)
    assert "tip" in player.window.root.elements
    player.click(button)
    player.wait(0.8)
    assert "tip" not in player.window.root.elements


def test_an_empty_scene_says_how_to_begin(play):
    player = play()
    assert "place a spout" in player.text()
    player.draw_wall()
    player.keys("1")
    assert "place a spout" not in player.text()


def test_the_tool_stays_in_hand_through_a_rewind(play, tmp_path):
    player = play()
    player.keys("4")
    player.wait(0.3)
    player.keys("2", "Space")
    player.shell.own.seek(10)
    player.wait(0.2)
    assert [each.label for _, each in player.widgets(ToolButton) if each.on] == ["Wall"]
    player.drag(player.at((-3, 4)), player.at((2, 3)))
    assert [type(item) for item in player.scene.items] == [Wall]
    verify(player.shell.own.save(tmp_path / "rewound.replay"), input=True)


def test_a_rewind_does_not_repeat_an_old_notice(play):
    player = play()
    player.draw_wall()
    for _ in range(2):
        player.keys("Ctrl+C")
        player.wait(0.3)
    player.keys("Space")
    player.wait(4)
    player.shell.own.seek(player.shell.own.end - 50)
    player.wait(0.2)
    assert player.shell.editor.notice.serial == 1
    assert "Copied" not in player.text()


def test_a_click_on_water_drops_the_selection_before_it_follows_a_droplet(play):
    player = play(Scene(items=[Spout(position=(0, 1), speed=9, rate=500)]))
    player.wait(0.5)
    player.keys("Space", "Ctrl+A")
    for follows in (False, True):
        player.click(player.at((0, 3.5)))
        assert (player.shell.editor.selection, player.window.inspector.shows_lab) == ((), follows)


def test_a_replay_of_no_ticks_says_so_and_can_be_taken_over(play, tmp_path):
    session = Session.watch(Session(Scene(), journal=False).save(tmp_path / "empty.replay"))
    session.begin_seek(0)
    player = play(session)
    for _ in range(3):
        assert "ends where it starts" in player.text()
        player.keys(" ")
    player.press("Take over")
    player.wait(0.1)
    assert session.tick > 0


def test_a_slow_seek_says_that_it_is_going_until_the_frame_that_ends_it(play, monkeypatch):
    player = play()
    player.wait(0.1)
    player.keys(" ")
    monkeypatch.setattr(transport, "_SEEK_BUDGET", 0)
    player.frame(*key_events(","))
    assert "Going to tick 11" in player.text()
    while player.shell.session.seeking is not None:
        player.frame()
    assert "Going to" not in player.text() and player.shell.session.tick == 11


def test_ticks_that_a_frame_has_no_time_for_are_dropped_and_the_status_says_so(play, monkeypatch):
    player = play()
    monkeypatch.setattr(transport, "_TICK_BUDGET", 0)
    player.wait(2.3)
    assert "cannot keep up" in player.text()
    monkeypatch.setattr(transport, "_TICK_BUDGET", 60)
    player.wait(0.1)
    assert player.shell.session.tick == 12


def test_after_rewinding_and_editing_the_record_holds_the_new_future_and_the_old_is_beside_it(
    play, tmp_path
):
    player = play(record=tmp_path / "mine.replay")
    player.wait(0.2)
    player.draw_wall()
    player.shell.session.seek(5)
    player.keys("4")
    player.click(player.at((0, 2)))
    player.close()
    for name, kinds in [("mine", [Spout]), ("mine-old-1", [Wall])]:
        path = tmp_path / f"{name}.replay"
        verify(path, input=True)
        assert [type(item) for item in read_replay(path).last_scene.items] == kinds


def test_a_group_of_tools_fans_out_under_the_pointer_and_keeps_the_one_picked(play):
    player = play(size=(812, 508))

    def labels():
        return [button.label for _, button in player.widgets(ToolButton)]

    assert "Pen" not in labels()
    player.press("Wall")
    player.press("Pen")
    player.frame(move(player.at((5, 1))))
    assert player.shell.tool == "pen"
    player.keys("1")
    assert "Pen" in labels() and "Wall" not in labels()
