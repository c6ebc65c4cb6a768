"""How kernels are compiled and cached, and the three machine operations that numba does not offer."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic


@cache
def _cache_folder() -> str | None:
    """A writable folder for this exact source, or None.

    numba notices only a change in a kernel's own file, not in what it calls or in its constants,
    so the folder's name covers all of them.
    """
    here = Path(__file__).parent
    if not here.is_dir():  # imported from a zip, where numba cannot cache
        return None
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted([*here.glob("*.py"), *here.parent.glob("text/*.py"), here.parent / "limits.py"]):
        digest.update(source.read_bytes())
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for root in filter(None, (numba.config.CACHE_DIR, os.path.join(user_cache, "cooc"))):
        folder = os.path.join(root, digest.hexdigest()[:16])
        try:
            os.makedirs(folder, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function that allocates nothing: callers hand it arrays, and it counts no references."""
    folder, usual = _cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder or usual
    try:
        return numba.njit(cache=folder is not None, nogil=True, _nrt=False)(function)
    finally:
        numba.config.CACHE_DIR = usual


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
prefetch: Any = intrinsic(_prefetch)  # a hint only: harmless past the end of the array
lowest_bit: Any = intrinsic(_lowest_bit)


@step
def eight_bytes(text: Any, at: int) -> int:
    """text[at : at + 8] as one little-endian number."""
    _ = text[at + 7]  # compiled away, unless bounds are being checked
    return _unchecked_eight(text, at)
