import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.numerics.arena import arena_in
from game.numerics.jit import kernel
from game.numerics.scratch import Scratch
from game.systems.bodies.strips import (
    COVER,
    chart,
    cover,
    is_covered,
    meeting,
    room_for_strips,
    strip_at,
)


@kernel
def _search(arena, boxes, box, found):
    strips = chart(arena, boxes)
    left, right = strip_at(strips, 0, box[0]), strip_at(strips, 0, box[2])
    bottom, top = strip_at(strips, 1, box[1]), strip_at(strips, 1, box[3])
    for word in range(len(found)):
        found[word] = meeting(strips, word, left, bottom, right, top)


@given(st.integers(1, 200), st.integers(0, 1000))
def test_it_finds_every_box_that_is_met_and_none_that_is_far(count, seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(0, 10, (count + 1, 2))
    boxes = np.hstack([corners, corners + random.uniform(0.01, 3, (count + 1, 2))])
    words = np.zeros(count // 64 + 1, "<u8")
    _search(arena_in(Scratch(), room_for_strips(count)), boxes[1:], boxes[0], words)
    found = np.unpackbits(words.view(np.uint8), count=count, bitorder="little") == 1
    gaps = np.maximum(boxes[1:, :2] - boxes[0, 2:], boxes[0, :2] - boxes[1:, 2:]).max(axis=1)
    assert found[gaps <= 0].all()
    assert not found[gaps > 13 / 250].any()  # a strip's width at most


@kernel
def _mark(arena, boxes, bits, points, found):
    strips = chart(arena, boxes)
    cover(strips, boxes, bits)
    for at in range(len(points)):
        column, row = strip_at(strips, 0, points[at, 0]), strip_at(strips, 1, points[at, 1])
        found[at] = is_covered(bits, column, row)


@given(st.integers(1, 30), st.integers(0, 1000))
def test_the_cover_holds_every_point_in_a_box_and_none_that_is_far(count, seed):
    random = np.random.default_rng(seed)
    corners, points = random.uniform(0, 10, (count, 2)), random.uniform(-1, 14, (500, 2))
    boxes = np.hstack([corners, corners + random.uniform(0.01, 3, (count, 2))])
    arena, found = arena_in(Scratch(), room_for_strips(count)), np.empty(len(points), bool)
    _mark(arena, boxes, np.zeros(COVER, np.uint8), points, found)
    beyond = np.maximum(boxes[:, :2] - points[:, None], points[:, None] - boxes[:, 2:])
    gaps = beyond.max(axis=2).min(axis=1)
    assert found[gaps <= 0].all()
    assert not found[gaps > 13 / 250].any()
