from game.scene.catalog import bundled_puzzles
from game.scene.items import Drain, Spout, Wall
from game.scene.scene import Scene
from game.scene.settings import Puzzle
from game.scene.writing import save_scene
from game.ui import puzzles
from game.ui.preferences import Progress

# Water falls at x = -2, and a ramp sends it to the right.
RAMP = Scene(
    title="Ramp",
    puzzle=Puzzle(walls=2, hint="Lean a wall."),
    items=[
        Spout(position=(-2, 5), angle=-90, speed=4, rate=100),
        Drain(name="bucket", bounds=(0, 0, 8, 3), goal=5),
    ],
)


def test_solving_shows_the_score_saves_progress_and_leads_on(play, tmp_path, monkeypatch):
    levels = {name: tmp_path / f"{name}.toml" for name in ("first", "second")}
    for path in levels.values():
        save_scene(RAMP, path)
    monkeypatch.setattr(puzzles, "bundled_puzzles", lambda: levels)
    player = play(levels["first"], (812, 508))
    player.keys("/", "4")
    assert "Lean a wall." in player.text()
    assert player.shell.editor.tool == "wall"
    player.drag(player.at((-3, 4.5)), player.at((0, 3.2)))
    assert "1 of 2" in player.text()
    player.wait(3.8)
    assert "Solved! 250 points" in player.text()
    assert Progress.load().scores == {"first": 250}
    view, tick = player.window.viewport.area, player.shell.session.tick
    over = [element.panel for element in player.window.root.elements.values()]
    assert [panel.name for panel in over if panel.solid and panel.rect.colliderect(view)] == []
    player.click(player.at((4, 7)))
    player.keys("Enter")  # ends the wall that the click began, and no more
    assert player.shell.own.source == levels["first"]
    assert player.shell.session.tick > tick
    player.keys("Enter")
    assert player.shell.own.source == levels["second"]


def test_show_me_plays_the_solution_and_gives_the_player_s_try_back(play):
    player = play(next(iter(bundled_puzzles().values())), (812, 508))
    own = player.scene
    player.press("Show me")
    player.shell.session.seek(player.shell.session.end)
    player.keys("Ctrl+A", "Delete")
    player.wait(1.2)
    assert len(player.scene.of(Wall)) > len(own.of(Wall))
    assert player.shell.editor.puzzle.solved
    assert Progress.load().scores == {}
    player.press("Back to my try")
    assert player.scene == own


def test_a_puzzle_is_made_with_a_switch_and_tried_with_a_button(play):
    player = play(Scene(items=RAMP.items))
    player.flip("Puzzle")
    player.enter("Walls", "1")
    player.press("Try it")
    assert player.shell.editor.puzzle.walls.most == 1
    player.press("Edit this puzzle")
    assert player.shell.editor.authoring


def test_the_best_parts_come_back_and_an_older_score_stays(play, tmp_path, monkeypatch):
    save_scene(RAMP, level := tmp_path / "first.toml")
    monkeypatch.setattr(puzzles, "bundled_puzzles", lambda: {"first": level})
    Progress(scores={"first": 300}).save()
    player = play(level)
    player.drag(player.at((-3, 4.5)), player.at((0, 3.2)))
    player.wait(2.2)
    best = player.shell.editor.parts
    player.drag(player.at((5, 8)), player.at((6, 8)))
    player.wait(2.2)
    assert player.shell.editor.puzzle.solved and Progress.load().scores == {"first": 300}
    player.close()
    player = play(level)
    player.press("My best")
    assert player.shell.editor.parts == best


def test_an_authors_solve_is_saved_with_the_puzzle_and_shown(play, tmp_path):
    save_scene(Scene(items=RAMP.items), path := tmp_path / "mine.toml")
    author = play(path)
    author.flip("Puzzle")
    author.press("Try it")
    author.keys("2")
    author.drag(author.at((-3, 4.5)), author.at((0, 3.2)))
    author.wait(2.2)
    assert author.shell.editor.puzzle.solved
    author.keys("Ctrl+E", "Ctrl+S")
    author.close()
    player = play(path)
    assert not player.scene.of(Wall)
    player.press("Show me")
    player.wait(2.2)
    assert player.shell.editor.puzzle.solved and not player.shell.own.editor.parts
    player.press("Back to my try")
    assert not player.scene.of(Wall) and not player.shell.own.unsaved
