"""Work space that a kernel takes for itself, as from a stack: each array lies on top of the last.

A stage that gives its arrays back leaves memory that is still in the cache for the next.
"""

from typing import Any

import numba
import numpy as np
from numba import extending
from numba.core import cgutils
from numpy.typing import NDArray

from game.numerics.jit import inline
from game.numerics.scratch import LINE, Scratch

Arena = NDArray[np.int64]  # its first element counts the bytes that are taken


def arena_in(scratch: Scratch, size: int) -> Arena:
    """With nothing taken, and room for `size` bytes. Those that are never taken cost no memory."""
    arena = scratch.at_least("arena", np.int64, (size + LINE) // 8 + 1)
    arena[0] = LINE
    return arena


@inline
def taken(arena: Arena) -> int:
    return int(arena[0])


@inline
def give_back(arena: Arena, mark: int) -> None:
    """All that was taken since `taken` returned `mark`."""
    arena[0] = mark


def _claim(context: Any, builder: Any, kind: Any, value: Any, size: Any) -> Any:
    """The address of `size` more bytes, which start a line of the cache."""
    arena, whole = context.make_array(kind)(context, builder, value), cgutils.intp_t
    start = builder.load(arena.data)
    stop = builder.and_(builder.add(builder.add(start, size), whole(LINE - 1)), whole(-LINE))
    full = builder.icmp_unsigned(">", stop, builder.mul(arena.nitems, whole(8)))
    with cgutils.if_unlikely(builder, full):
        context.call_conv.return_user_exc(builder, MemoryError, ("the arena is too small",))
    builder.store(stop, arena.data)
    return builder.gep(builder.bitcast(arena.data, cgutils.voidptr_t), [start])


def _taking(*, cleared: bool) -> Any:
    def typed(context: Any, arena: Any, dtype: Any, shape: Any) -> Any:
        ranks = len(shape) if isinstance(shape, numba.types.BaseTuple) else 1
        kind = numba.types.Array(dtype.dtype, ranks, "C")

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            element = context.get_data_type(kind.dtype)
            lengths = cgutils.unpack_tuple(builder, args[2]) if ranks > 1 else [args[2]]
            strides = [cgutils.intp_t(context.get_abi_sizeof(element))]
            for length in reversed(lengths):
                strides.insert(0, builder.mul(strides[0], length))
            size, *strides = strides
            data = _claim(context, builder, arena, args[0], size)
            if cleared:
                cgutils.memset(builder, data, size, 0)
            array = context.make_array(kind)(context, builder)
            data = builder.bitcast(data, element.as_pointer())
            context.populate_array(
                array, data=data, shape=lengths, strides=strides, itemsize=strides[-1], meminfo=None
            )
            return array._getvalue()

        lengths = numba.types.UniTuple(numba.intp, ranks) if ranks > 1 else numba.intp
        return kind(arena, dtype, lengths), generate

    return extending.intrinsic(typed)


# take(arena, dtype, shape): an array that holds whatever was there. zeros(…): one that is cleared.
take: Any = _taking(cleared=False)
zeros: Any = _taking(cleared=True)
