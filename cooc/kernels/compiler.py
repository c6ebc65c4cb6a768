"""What `jit` needs of numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.registry import cpu_target

from cooc.kernels import instructions
from cooc.kernels.cache import KernelCache

__all__ = ["as_kernel", "as_step", "instructions", "type_of"]  # numba must know the instructions before it compiles


def as_kernel(function: Callable[..., Any]) -> Any:
    compiled = numba.njit(nogil=True, _nrt=False, no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    return compiled


def as_step(function: Callable[..., Any]) -> Any:
    return numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


def type_of(value: Any) -> Any:
    return cpu_target.typing_context.resolve_value_type(value)
