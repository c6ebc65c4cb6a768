"""The one shape in which every reader hands over its text."""

from typing import NamedTuple

import pyarrow as pa


class Documents(NamedTuple):
    texts: pa.Array  # a document a row, as UTF-8 that may be invalid; null is empty
    sentence_per_line: bool = False  # the format marks its own sentences
