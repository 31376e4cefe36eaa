"""Pixel shaders: arithmetic on a few pixels side by side, which is always compiled to vectors.

The compiler vectorises only long loops, and a drop is a few pixels wide.
"""

from collections.abc import Callable
from typing import Any, Self

import numba
from llvmlite import ir
from numba import extending
from numba.core import cgutils

from game.render.pixels import OPAQUE

LANES = 8
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_BYTES = ir.VectorType(ir.IntType(8), LANES)
_FUSED = ("contract",)  # multiply and add at once: unlike a run, a picture need not keep its bits
_SHIFTS = (16, 8, 0)  # of red, green and blue


class Lanes:
    """A float32 for each pixel. An operation on it emits the instruction, and computes nothing."""

    def __init__(self, builder: Any, value: Any) -> None:
        self._builder, self.value = builder, value

    def _with(self, operation: Callable[..., Any], other: "Lanes | float", **options: Any) -> Self:
        value = other.value if isinstance(other, Lanes) else _FLOATS([float(other)] * LANES)
        return type(self)(self._builder, operation(self.value, value, **options))

    def _chosen(self, comparison: str, other: "Lanes | float") -> Self:
        build = self._builder
        return self._with(
            lambda a, b: build.select(build.fcmp_ordered(comparison, a, b), a, b), other
        )

    def __add__(self, other: "Lanes | float") -> Self:
        return self._with(self._builder.fadd, other, flags=_FUSED)

    def __sub__(self, other: "Lanes | float") -> Self:
        return self._with(self._builder.fsub, other, flags=_FUSED)

    def __rsub__(self, other: float) -> Self:
        return self._with(lambda a, b: self._builder.fsub(b, a, flags=_FUSED), other)

    def __mul__(self, other: "Lanes | float") -> Self:
        return self._with(self._builder.fmul, other, flags=_FUSED)

    def at_least(self, other: "Lanes | float") -> Self:
        return self._chosen(">", other)

    def at_most(self, other: "Lanes | float") -> Self:
        return self._chosen("<", other)

    def saturated(self) -> Self:
        """Held from 0 to 1."""
        return self.at_least(0).at_most(1)

    def sqrt(self) -> Self:
        shape, name = ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.sqrt.v{LANES}f32"
        root = cgutils.get_or_insert_function(self._builder.module, shape, name)
        return type(self)(self._builder, self._builder.call(root, [self.value]))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, vector: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(first, vector.as_pointer())


def _counted(builder: Any) -> Lanes:
    return Lanes(builder, _FLOATS([float(each) for each in range(LANES)]))


def _load(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Lanes:
    """From an array of float32 or of bytes."""
    if kind.dtype == numba.float32:
        address = _address(context, builder, kind, array, index, _FLOATS)
        return Lanes(builder, builder.load(address, align=4))
    address = _address(context, builder, kind, array, index, _BYTES)
    return Lanes(builder, builder.uitofp(builder.load(address, align=1), _FLOATS))


def _store(context: Any, builder: Any, kind: Any, array: Any, index: Any, lanes: Lanes) -> None:
    value = lanes.value
    if kind.dtype != numba.float32:
        value = builder.trunc(builder.fptosi((lanes + 0.5).value, _INTS), _BYTES)
    builder.store(value, _address(context, builder, kind, array, index, value.type), align=1)


def _broadcast(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A number or an array's start as Lanes, or a tuple as one of the same class."""
    if isinstance(kind, numba.types.Array):
        return _load(context, builder, kind, value, cgutils.intp_t(0))
    if isinstance(kind, numba.types.BaseTuple):
        members = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        lanes = [_broadcast(context, builder, *member) for member in members]
        return kind.instance_class(*lanes) if hasattr(kind, "instance_class") else tuple(lanes)
    number = context.cast(builder, value, kind, numba.float32)
    first = builder.insert_element(_FLOATS(None), number, cgutils.int32_t(0))
    return Lanes(builder, builder.shuffle_vector(first, first, _INTS(None)))


def shader(function: Callable[..., Any]) -> Any:
    """Makes `function(lane, rgb, *uniforms) -> rgb` into `(data, index, uniforms)`, for a kernel.

    That repaints the LANES pixels from `data[index]` on. `lane` counts them from 0, and each
    channel runs from 0 to 255.
    """

    def typed(context: Any, data: Any, index: Any, uniforms: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _address(context, builder, data, args[0], args[1], _INTS)
            old, new = builder.load(address, align=4), _INTS([OPAQUE] * LANES)
            shifted = (builder.lshr(old, _INTS([shift] * LANES)) for shift in _SHIFTS)
            levels = (builder.and_(each, _INTS([255] * LANES)) for each in shifted)
            rgb = [Lanes(builder, builder.sitofp(each, _FLOATS)) for each in levels]
            given = _broadcast(context, builder, uniforms, args[2])
            painted = function(_counted(builder), rgb, *given)
            for channel, shift in zip(painted, _SHIFTS, strict=True):
                level = builder.fptosi((channel + 0.5).value, _INTS)
                new = builder.or_(new, builder.shl(level, _INTS([shift] * LANES)))
            builder.store(new, address, align=4)
            return context.get_dummy_value()

        return numba.void(data, numba.intp, uniforms), generate

    return extending.intrinsic(typed)


def lanewise(function: Callable[..., Lanes]) -> Any:
    """Like `shader`, for float32 or bytes: `function(lane, old, *uniforms) -> new`."""

    def typed(context: Any, data: Any, index: Any, uniforms: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            old = _load(context, builder, data, args[0], args[1])
            new = function(_counted(builder), old, *_broadcast(context, builder, uniforms, args[2]))
            _store(context, builder, data, args[0], args[1], new)
            return context.get_dummy_value()

        return numba.void(data, numba.intp, uniforms), generate

    return extending.intrinsic(typed)
