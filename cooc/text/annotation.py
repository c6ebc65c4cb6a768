"""What a tagged file says beyond the text that is counted: how it was written, and each token's lemma and tag.

A document's annotation is a list of rows in the order of the text. A row stands for a token of the file, or for
something between two tokens, such as a sentence's end.
"""

import pyarrow as pa

ANNOTATION = "annotation"  # the column of a document's origin in which it travels
NO_VALUE = "_"  # of one token, in a file that has values for others
PART_SEPARATOR = " "  # between the lemmas or the tags of a contraction's words, in kept text
ROW_PART_SEPARATOR = "\t"  # and in a row, where one lemma may still hold a space
# What follows a written token. Of its own gap and those of the unwritten rows after it, the greatest holds.
SPACE, NO_SPACE, NEW_LINE = range(3)

_BYTES = pa.large_binary()  # as UTF-8 that may be invalid
ROW_TYPE = pa.struct(
    [
        ("counted_bytes", pa.int32()),  # how much the row adds to the text that is counted
        ("written", _BYTES),  # empty between tokens, and for the words of a contraction that has been written
        ("gap", pa.int8()),
        ("form", _BYTES),
        ("lemma", _BYTES),  # empty in a file without lemmas
        ("tag", _BYTES),  # likewise
    ]
)
ANNOTATION_TYPE = pa.large_list(ROW_TYPE)
