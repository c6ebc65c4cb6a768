"""Exact co-occurrence counts and word association measures, on Apache Spark or in process.

Start with `Corpus` or `open_counts`. The names below are the public interface; every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cooc.errors import CoocError

if TYPE_CHECKING:
    from cooc.api.comparison import Comparison
    from cooc.api.corpus import Corpus
    from cooc.api.counts import Counts
    from cooc.api.functions import (
        coherence,
        count,
        evaluate,
        fetch,
        list_measures,
        measure,
        merge,
        open_counts,
        open_scores,
        run,
        score,
    )
    from cooc.api.scores import Scores

__version__ = "0.4.0"
__all__ = [
    "Comparison",
    "CoocError",
    "Corpus",
    "Counts",
    "Scores",
    "coherence",
    "count",
    "evaluate",
    "fetch",
    "list_measures",
    "measure",
    "merge",
    "open_counts",
    "open_scores",
    "run",
    "score",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> Any:
        """Imports the API on first use, since commands must start without pandas."""
        if name in __all__:
            return getattr(import_module("cooc.api.functions"), name)
        raise AttributeError(f"module 'cooc' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
