"""The machine operations that numba does not offer, written for LLVM. None of them checks an array's bounds."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from cooc.kernels.arrays import COMPARED_TOKENS, TEXT_PADDING


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], numba.intp)])


@intrinsic
def load_eight(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.int64(array, index), emit


@intrinsic
def store_eight(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.void(array, index, numba.int64), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        address = builder.bitcast(_address(context, builder, signature, arguments), pointer)
        for_reading, keep_close, is_data = number(0), number(3), number(1)
        declared = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(declared, [address, for_reading, keep_close, is_data])

    return numba.void(array, index), emit


@intrinsic
def lowest_bit(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.int64), emit


@intrinsic
def compare_many(_: Any, array: Any, index: Any, low: Any, high: Any) -> Any:
    places = TEXT_PADDING if array.dtype.bitwidth == 8 else COMPARED_TOKENS

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element, number = ir.IntType(array.dtype.bitwidth), ir.IntType(32)
        vector = ir.VectorType(element, places)

        def in_each_place(value: Any) -> Any:
            in_first = builder.insert_element(vector(None), builder.trunc(value, element), number(0))
            return builder.shuffle_vector(in_first, in_first, ir.VectorType(number, places)(None))

        values, at, lowest, highest = arguments
        address = builder.gep(context.make_array(signature.args[0])(context, builder, values).data, [at])
        loaded = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        # A value below the lowest wraps around, so one comparison tests both bounds.
        above_lowest = builder.sub(loaded, in_each_place(lowest))
        are_within = builder.icmp_unsigned("<=", above_lowest, in_each_place(builder.sub(highest, lowest)))
        return builder.zext(builder.bitcast(are_within, ir.IntType(places)), ir.IntType(64))

    return numba.int64(array, numba.int64, numba.int64, numba.int64), emit


@intrinsic
def bit_length(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return numba.int64(numba.int64), emit
