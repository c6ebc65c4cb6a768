"""How kernels are compiled, and the four machine operations that numba does not offer."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from cooc.kernels.cache import KernelCache


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function that allocates nothing: callers hand it arrays, and it counts no references."""
    compiled = numba.njit(nogil=True, _nrt=False, no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    return compiled


def step(function: Callable[..., Any]) -> Any:
    """Compiles a few lines that become part of the kernels that call them."""
    return numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], numba.intp)])


def _load_eight(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.int64(array, index), emit


def _store_eight(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.void(array, index, numba.int64), emit


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        address = builder.bitcast(_address(context, builder, signature, arguments), pointer)
        for_reading, keep_close, is_data = number(0), number(3), number(1)
        declared = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(declared, [address, for_reading, keep_close, is_data])

    return numba.void(array, index), emit


def _lowest_bit(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.int64), emit


_unchecked_eight: Any = intrinsic(_load_eight)
_unchecked_store: Any = intrinsic(_store_eight)
prefetch: Any = intrinsic(_prefetch)  # a hint only: harmless past the end of the array
lowest_bit: Any = intrinsic(_lowest_bit)


@step
def eight_bytes(text: Any, at: int) -> int:
    """text[at : at + 8] as one little-endian number."""
    _ = text[np.uint64(at + 7)]  # compiled away, unless bounds are being checked
    return _unchecked_eight(text, at)


@step
def write_eight_bytes(out: Any, at: int, number: int) -> None:
    """Stores a number in out[at : at + 8], with its lowest byte first."""
    _ = out[np.uint64(at + 7)]  # compiled away, unless bounds are being checked
    _unchecked_store(out, at, number)
