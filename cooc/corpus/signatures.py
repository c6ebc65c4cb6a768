"""Tells kinds of files apart by the bytes with which they start."""

import re
from collections.abc import Mapping


class Signatures:
    """Tries all kinds in one match, since a corpus may have millions of files."""

    def __init__(self, pattern_by_kind: Mapping[str, bytes]) -> None:
        self._kind_by_group = {f"kind{number}": kind for number, kind in enumerate(pattern_by_kind)}
        groups = (
            b"(?P<%b>%b)" % (group.encode(), pattern_by_kind[kind]) for group, kind in self._kind_by_group.items()
        )
        self._pattern = re.compile(b"|".join(groups), re.DOTALL)

    def kind_of(self, start: bytes) -> str | None:
        """Returns the first kind whose pattern fits."""
        found = self._pattern.match(start)
        return self._kind_by_group[str(found.lastgroup)] if found else None
