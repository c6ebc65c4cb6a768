"""The one shape in which every reader hands over its text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

Fields = Mapping[str, Any]  # what a record says about its document, such as a title or a year
NAMING_FIELDS = ("title", "id", "url", "name")  # the first of these that a document has is its name


class Place(NamedTuple):
    """Where some consecutive documents were read. A task cannot know how many the file has before its own split."""

    source: str
    split: int  # rises through the file
    numbers: range  # of the documents within that split, from 0


class Documents(NamedTuple):
    texts: pa.Array  # a document a row, as UTF-8 that may be invalid; null is empty
    sentence_per_line: bool = False  # the format marks its own sentences
    source: Any = None  # the `cooc.corpus.source.Source` of the file, if they come from one
    fields: Sequence[Fields] | None = None  # for each document, where the reader was asked to keep them
    tally: Mapping[str, int] = {}  # what was skipped or repaired on the way, by reason
    groups: Any = None  # an array with the number of each document's group, where the count has groups
    group_values: Sequence[tuple[str | None, ...]] = ()  # the field values that those numbers stand for
    seen_values: Mapping[str, set[str | None]] = {}  # a few values of each named field that some document had
    place: Place | None = None
    origins: pa.Table | None = None  # where the text is kept: each document's source, split, number and name
    annotations: pa.Array | None = None  # of a tagged file whose text is wanted, until they join the origins
