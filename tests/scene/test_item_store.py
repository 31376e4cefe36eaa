import random
import sys
import tracemalloc

from game.scene import item_store
from game.scene.edits import Add, Remove, Set, apply
from game.scene.items import Drain, Wall
from game.scene.scene import Scene

LINE = [(0, 0), (1, 1)]


def test_any_edits_keep_the_order_that_a_list_would_and_spare_earlier_scenes(monkeypatch):
    monkeypatch.setattr(item_store, "_CHUNK", 2)
    chance, names = random.Random(1), []
    scene = Scene(items=[Drain(name="last", bounds=(0, 0, 1, 1))])
    history = []
    for count in range(400):
        at, new = chance.randint(0, len(names)), f"w{count}"
        if at == len(names) or chance.random() < (0.6 if count < 200 else 0.2):
            edit, names = Add(Wall(name=new, points=LINE), at), [*names[:at], new, *names[at:]]
        elif chance.random() < 0.3:
            edit, names = Set(names[at], {"name": new}), [*names[:at], new, *names[at + 1 :]]
        else:
            edit, names = Remove(names[at]), names[:at] + names[at + 1 :]
        scene, _ = apply(scene, edit)
        history.append((scene, names))
    for scene, names in history:
        assert [item.name for item in scene.items] == [*names, "last"]
        assert [scene.place_of(name) for name in names] == list(range(len(names)))
        assert "gone" not in scene


def test_an_edit_among_many_walls_copies_few_of_them():
    scene = Scene(items=[Wall(name=f"w{count}", points=LINE) for count in range(10_000)])
    tracemalloc.start()
    for edit in (Set("w5000", {"friction": 0.5}), Remove("w1"), Add(Wall(points=LINE), 7)):
        apply(scene, edit)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < sys.getsizeof(scene.items) / 3
