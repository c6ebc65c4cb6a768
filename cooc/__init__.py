"""Exact co-occurrence counts and word association measures on Apache Spark.

The names below are the public interface. Every submodule is internal, and may change.
"""

from typing import TYPE_CHECKING, Any

from cooc.errors import CoocError

if TYPE_CHECKING:
    from cooc.api.functions import Counts, coherence, count, measure, open_counts, score

__version__ = "0.4.0"
__all__ = ["CoocError", "Counts", "coherence", "count", "measure", "open_counts", "score"]


def __getattr__(name: str) -> Any:
    """Imports the API on first use, since commands must start without pandas."""
    if name in __all__:
        from importlib import import_module

        return getattr(import_module("cooc.api.functions"), name)
    raise AttributeError(f"module 'cooc' has no attribute {name!r}")
