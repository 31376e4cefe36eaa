"""A command queue for painting, so that one thread may say what to paint while another paints it.

Whatever changes a pixel during a frame goes through `submit`, which keeps the order. What it is
given must not change afterwards.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, ParamSpec

Command = Callable[[], object]
Given = ParamSpec("Given")

_queue: ContextVar[Callable[[Command], None] | None] = ContextVar("queue", default=None)


def submit(paint: Callable[Given, Any], *args: Given.args, **keywords: Given.kwargs) -> None:
    """Call it now, unless this thread is `queueing`."""
    if (put := _queue.get()) is None:
        paint(*args, **keywords)
    else:
        put(functools.partial(paint, *args, **keywords))


@contextlib.contextmanager
def queueing(put: Callable[[Command], None]) -> Iterator[None]:
    """The commands must all be run, in order, before any picture is looked at."""
    token = _queue.set(put)
    try:
        yield
    finally:
        _queue.reset(token)
