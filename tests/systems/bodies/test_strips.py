import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.numerics.jit import kernel
from game.systems.bodies.strips import chart, meeting, strip_at, strips_for


@kernel
def _search(strips, boxes, box, found):
    chart(strips, boxes)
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
    _search(strips_for(count), boxes[1:], boxes[0], words)
    found = np.unpackbits(words.view(np.uint8), count=count, bitorder="little") == 1
    gaps = np.maximum(boxes[1:, :2] - boxes[0, 2:], boxes[0, :2] - boxes[1:, 2:]).max(axis=1)
    assert found[gaps <= 0].all()
    assert not found[gaps > 13 / 250].any()  # a strip's width at most
