"""Four single-precision numbers that a kernel works on at once, as one SIMD value.

numba vectorises loops, but not the four sides of one record. `+`, `−`, `×` and `/` act lane by
lane, with another such value or with a number, and `value[2]` reads a lane. Each lane is rounded as
a lone float32 would be, so the bits are the same on any CPU.
"""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba import extending
from numba.core import cgutils

Lanes = Any

_VECTOR, _INDICES = ir.VectorType(ir.FloatType(), 4), ir.VectorType(cgutils.int32_t, 4)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _pack(context: Any, builder: Any, values: Any, kinds: Any) -> Any:
    vector = _VECTOR(None)
    for at, (value, kind) in enumerate(zip(values, kinds, strict=True)):
        single = context.cast(builder, value, kind, numba.float32)
        vector = builder.insert_element(vector, single, cgutils.int32_t(at))
    return vector


def _define(function: Any, instruction: str) -> None:
    def result(one: Any, other: Any) -> Any:
        return _LANES if _LANES in (one, other) else None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [
            value if kind == _LANES else _pack(context, builder, [value] * 4, [kind] * 4)
            for value, kind in zip(args, signature.args, strict=True)
        ]
        return getattr(builder, instruction)(*operands)

    extending.type_callable(function)(lambda context: result)
    for kinds in ((_LANES, _LANES), (_LANES, numba.types.Number), (numba.types.Number, _LANES)):
        extending.lower_builtin(function, *kinds)(generate)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@extending.type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_of_lane(context: Any) -> Any:
    return lambda value, at: numba.float32 if value == _LANES else None


@extending.lower_builtin(operator.getitem, _LANES, numba.types.Integer)  # type: ignore[untyped-decorator]
def _lane(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_element(*args)


def _lanes(context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _pack(context, builder, args, signature.args)

    return _LANES(a, b, c, d), generate


def _address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(data, _VECTOR.as_pointer())


def _holds_four(array: Any) -> bool:
    """Only a record's field has a length that is known by now."""
    return bool(getattr(array, "shape", (4,)) == (4,) and array.dtype == numba.float32)


def _load(context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args[0]), align=4)

    return (_LANES(array), generate) if _holds_four(array) else None


def _store(context: Any, array: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], _address(context, builder, array, args[0]), align=4)
        return context.get_dummy_value()

    return (numba.void(array, _LANES), generate) if _holds_four(array) else None


def _pair_sums(context: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves = ([0, 2, 4, 6], [1, 3, 5, 7])
        return builder.fadd(*(builder.shuffle_vector(*args, _INDICES(half)) for half in halves))

    return _LANES(_LANES, _LANES), generate


def _extremum(beats: str) -> Any:
    def typed(context: Any, one: Any, other: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.select(builder.fcmp_ordered(beats, args[1], args[0]), args[1], args[0])

        return _LANES(_LANES, _LANES), generate

    return typed


def _where(context: Any, test: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], _VECTOR(None)), *args[1:])

    return _LANES(_LANES, _LANES, _LANES), generate


def _positives(context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", args[0], _VECTOR(None)), ir.IntType(4))
        return builder.zext(bits, ir.IntType(64))

    return numba.int64(_LANES), generate


# lanes(a, b, c, d): of four numbers.
lanes: Any = extending.intrinsic(_lanes)

# load(array) and store(array, value): of an array of four float32.
load: Any = extending.intrinsic(_load)
store: Any = extending.intrinsic(_store)

# pair_sums(a, b): a[0] + a[1], a[2] + a[3], b[0] + b[1] and b[2] + b[3].
pair_sums: Any = extending.intrinsic(_pair_sums)

# lesser(a, b) and greater(a, b): lane by lane, as `min` and `max` are.
lesser: Any = extending.intrinsic(_extremum("<"))
greater: Any = extending.intrinsic(_extremum(">"))

# where(test, a, b): `a` in the lanes where `test` is above zero, and `b` in the rest.
where: Any = extending.intrinsic(_where)

# positives(a): a bit for each lane that is above zero.
positives: Any = extending.intrinsic(_positives)
