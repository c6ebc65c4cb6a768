"""The one shape in which every reader hands over its text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

Fields = Mapping[str, Any]  # what a record says about its document, such as a title or a year


class Documents(NamedTuple):
    texts: pa.Array  # a document a row, as UTF-8 that may be invalid; null is empty
    sentence_per_line: bool = False  # the format marks its own sentences
    source: Any = None  # the `cooc.corpus.source.Source` of the file, if they come from one
    fields: Sequence[Fields] | None = None  # for each document, where the reader was asked to keep them
    tally: Mapping[str, int] = {}  # what was skipped or repaired on the way, by reason
    groups: Any = None  # an array with the number of each document's group, where the count has groups
    group_values: Sequence[tuple[str | None, ...]] = ()  # the field values that those numbers stand for
    seen_values: Mapping[str, set[str | None]] = {}  # a few values of each named field that some document had
