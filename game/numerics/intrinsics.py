"""Things that kernels need from the compiler and that numba does not offer."""

from typing import Any

import numba
from llvmlite import ir
from numba import extending
from numba.core import cgutils


def _on_stack(context: Any, count: Any, dtype: Any) -> Any:
    if not isinstance(count, numba.types.IntegerLiteral):
        return None
    kind = numba.types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = context.get_data_type(kind.dtype)
        data = cgutils.alloca_once(builder, element, count.literal_value)
        data.align = 64  # a line of the cache, so that no vector straddles two
        length = context.get_constant(numba.intp, count.literal_value)
        width = context.get_constant(numba.intp, context.get_abi_sizeof(element))
        array = context.make_array(kind)(context, builder)
        context.populate_array(
            array, data=data, shape=[length], strides=[width], itemsize=width, meminfo=None
        )
        return array._getvalue()

    return kind(count, dtype), generate


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data
        return context.get_dummy_value()

    return numba.void(array, numba.intp), generate


def _flag_bits(context: Any, array: Any, start: Any, flags: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, each = ir.VectorType(cgutils.int8_t, 64), ir.VectorType(cgutils.int32_t, 64)
        data = context.make_array(array)(context, builder, args[0]).data
        values = builder.load(
            builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer()), align=1
        )
        first = builder.insert_element(vector(None), args[2], cgutils.int32_t(0))
        flagged = builder.and_(values, builder.shuffle_vector(first, first, each(None)))
        return builder.bitcast(builder.icmp_unsigned("!=", flagged, vector(None)), ir.IntType(64))

    return numba.uint64(array, numba.intp, numba.uint8), generate


def _lowest_bit(context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return numba.int64(numba.uint64), generate


def _fetch_add(context: Any, array: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [args[1]]), args[2], "monotonic")

    return array.dtype(array, numba.intp, array.dtype), generate


def _plain(context: Any, number: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, args: args[0]


# on_stack(count, dtype): an array of constant length on the calling kernel's stack. The compiler
# knows that nothing else overlaps it, which lets more loops vectorise.
on_stack: Any = extending.intrinsic(prefer_literal=True)(_on_stack)

# prefetch(array, index): start loading an element. It never faults, even past the end.
prefetch: Any = extending.intrinsic(_prefetch)

# flag_bits(bytes, start, flags): a bit for each of 64 bytes, set if it has any of the flags.
flag_bits: Any = extending.intrinsic(_flag_bits)

# lowest_bit(bits): the place of the lowest bit that is set.
lowest_bit: Any = extending.intrinsic(_lowest_bit)

# fetch_add(integers, index, amount): add to an element atomically, and return what it was.
fetch_add: Any = extending.intrinsic(_fetch_add)

# plain(number): a 64-bit integer. numba compiles a function again for each constant, and for each
# width of integer, that it is called with.
plain: Any = extending.intrinsic(_plain)
