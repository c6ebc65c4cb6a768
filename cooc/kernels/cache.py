"""Keeps compiled kernels on disk, under the content of their source.

numba's own cache is tied to a source file's path and time, so each installation would compile anew. It also misses a
change in what a kernel calls, and its shared index is unsafe when several workers compile at once.
"""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from sys import implementation
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from cooc.kernels.compiling import announce_compiling

_DIGEST_BYTES = 32


class KernelCache(NullCache):
    """Has one file for each signature of a kernel. It starts with a digest, since damaged code must never run."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            stored = self._file_for(signature, context).read_bytes()
            digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            if hashlib.sha256(content).digest() == digest:
                return CompileResult._rebuild(context, *pickle.loads(content))
        announce_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Where the cache cannot be written, each process compiles for itself."""
        file, content = self._file_for(signature, compiled.target_context), serialize.dumps(compiled._reduce())
        unfinished = file.with_suffix(f".{os.urandom(4).hex()}")
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                unfinished.write_bytes(hashlib.sha256(content).digest() + content)
                unfinished.replace(file)
            finally:
                unfinished.unlink(missing_ok=True)

    def _file_for(self, signature: Any, context: Any) -> Path:
        processor = context.codegen().magic_tuple()
        variant = hashlib.sha256(f"{signature} {processor}".encode()).hexdigest()[:16]
        return _folder() / f"{self._name}-{variant}.kernel"


@cache
def _folder() -> Path:
    """Its name stands for the compiler and for every source file that a kernel can depend on."""
    digest = hashlib.sha256(f"{implementation.cache_tag} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    package = resources.files("cooc")
    sources = [*(package / "kernels").iterdir(), *(package / "text").iterdir(), package / "limits.py"]
    for content in sorted(source.read_bytes() for source in sources if source.name.endswith(".py")):
        digest.update(content)
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(numba.config.CACHE_DIR or os.path.join(user_cache, "cooc"), digest.hexdigest()[:16])
