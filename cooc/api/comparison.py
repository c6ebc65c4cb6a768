"""A stored comparison in Python."""

from typing import Any

import pandas as pd

from cooc.api.runtime import NotebookRuntime
from cooc.store.stored import Stored


class Comparison:
    """What changed between two parts of a corpus, from `Counts.compare`.

    >>> counts.compare("changes", where="year=2010")
    <cooc.Comparison of year=2010 with the rest at changes>
    """

    def __init__(self, runtime: NotebookRuntime, stored: Stored) -> None:
        self._runtime, self._stored = runtime, stored

    @property
    def manifest(self) -> dict[str, Any]:
        """The content of manifest.json: the two parts, their sizes, and how the pairs were counted."""
        return self._stored.manifest

    def words(self) -> pd.DataFrame:
        """Reads the table of words into memory.

        >>> counts.compare(where="year=2010").words().shape
        (8, 7)
        """
        return self._read("words")

    def pairs(self) -> pd.DataFrame:
        """Reads the table of pairs into memory.

        >>> counts.compare(where="year=2010").pairs().query("x == 'tea' and y == 'hot'").f_reference.tolist()
        [2]
        """
        return self._read("pairs")

    def __repr__(self) -> str:
        focus, reference = self.manifest["parts"]
        return f"<cooc.Comparison of {focus['name']} with {reference['name']} at {self._stored.folder}>"

    def _read(self, table: str) -> pd.DataFrame:
        with self._runtime.working():
            return self._stored.read(table).to_pandas()
