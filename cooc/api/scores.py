"""Stored scores in Python."""

from typing import Any

import pandas as pd

from cooc.api.runtime import NotebookRuntime
from cooc.api.values import Names
from cooc.errors import CoocError, suggest
from cooc.store.stored import Stored


class Scores:
    """A stored score table, from `Counts.score` or `open_scores`. `cooc.evaluate` takes one that has benchmarks.

    >>> scores = counts.score("scores", top_k=1, by="log_dice", min_pair_count=1)
    >>> scores
    <cooc.Scores of 8 rows and 15 measures at scores>
    """

    def __init__(self, runtime: NotebookRuntime, stored: Stored) -> None:
        self._runtime, self._stored = runtime, stored

    @property
    def manifest(self) -> dict[str, Any]:
        """The content of manifest.json: the measures, δ, and the settings of the count and of the scoring."""
        return self._stored.manifest

    def to_pandas(self, columns: Names | None = None) -> pd.DataFrame:
        """Reads the whole table, or some of its columns, into memory.

        >>> counts.score(measures="pmi").to_pandas(["x", "y", "pmi"]).shape
        (16, 3)
        """
        names = [columns] if isinstance(columns, str) else list(columns or ())
        with self._runtime.working():
            with self._stored.parts["scores"][0].open() as reader:
                known = reader.columns
            for name in names:
                if name not in known:
                    raise CoocError(f"These scores have no column {name!r}. {suggest(name, known)}")
            return self._stored.read("scores", names or None).to_pandas()

    def __repr__(self) -> str:
        rows = sum(part.rows or 0 for part in self._stored.parts["scores"])
        size = f"{rows:,} rows and " if rows else ""  # format 1 does not tell
        return f"<cooc.Scores of {size}{len(self.manifest['measures'])} measures at {self._stored.folder}>"
