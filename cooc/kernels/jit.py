"""How kernels are declared. The compiler is slow to import, so a driver that only hands out tasks never loads it."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np


class _Deferred:
    """Stands for something of the compiler's, which is made when Python calls it or a kernel refers to it."""

    def __init__(self, make: Callable[[ModuleType], Any]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> Any:
        return self._make(_compiler())

    def __call__(self, *arguments: Any) -> Any:
        return self._made(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when it meets an object of a class that it does not know."""
        return _compiler().type_of(self._made)


def _compiler() -> ModuleType:
    return import_module("cooc.kernels.compiler")


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function that allocates nothing: callers hand it arrays, and it counts no references."""
    return _Deferred(lambda compiler: compiler.as_kernel(function))


def step(function: Callable[..., Any]) -> Any:
    """Compiles a few lines that become part of the kernels that call them."""
    return _Deferred(lambda compiler: compiler.as_step(function))


def instruction(name: str) -> Any:
    """Returns one of the operations in `instructions`, for kernels to call."""
    return _Deferred(lambda compiler: getattr(compiler.instructions, name))


_unchecked_eight = instruction("load_eight")
_unchecked_store = instruction("store_eight")
prefetch = instruction("prefetch")  # a hint only: harmless past the end of the array
lowest_bit = instruction("lowest_bit")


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
