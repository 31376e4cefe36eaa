"""Disjoint sets, in records that each have a `parent`."""

from typing import Any

from game.numerics.jit import inline


@inline
def find_root(records: Any, index: Any) -> Any:
    """The record that stands for this one's set. It shortens the way there by path halving."""
    while records[index].parent != index:
        records[index].parent = records[records[index].parent].parent
        index = records[index].parent
    return index
