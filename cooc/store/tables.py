"""The stored tables.

Pairs are counted in up to three ways, each with a table of its own:

- Positions: n is how often y stands `distance` tokens after x. They add up to any collocation window, such as five
  words on either side, and the questions use them by default.
- Spans: f_xy counts the occurrences of a pair that are fewer than `span` tokens apart and do not overlap, and d_xy
  the documents that have one. Damani & Ghonge's measures are defined on these.
- Sliding windows: w_xy counts the stretches of some sentences or tokens that hold both words. Baskets and the
  Bidirectional Co-occurrence Measure (BCM) use these.

Likewise a word has f occurrences, in d documents and in w sliding windows.
"""

from typing import NamedTuple

import pyarrow as pa

ROW_GROUP_ROWS = 1 << 16
# The most rows in a row group of scores. Each row group spells out its words, so larger ones are quicker to write.
SCORE_ROW_GROUP_ROWS = 1 << 18


def _schema(strings: str, integers: str) -> pa.Schema:
    """Returns a schema of these columns. Only `w` can be null, which it is where windows were off."""
    columns = [(name, pa.string()) for name in strings.split()] + [(name, pa.int64()) for name in integers.split()]
    return pa.schema([pa.field(name, kind, nullable=name == "w") for name, kind in columns])


SCHEMAS = {
    "words": _schema("word", "f d w"),
    "phrases": _schema("word", "f d w"),
    "span_pairs": _schema("x y", "span f_xy d_xy"),
    "window_pairs": _schema("x y", "w_xy"),
    "position_pairs": _schema("x y", "distance n"),
    "window_maxima": _schema("word", "w_xt w_t"),  # for BCM: w_xy and w of the word's strongest partner t
    "listed_pairs": _schema("x y", ""),
    "asked_pairs": _schema("x y", ""),
    "listed_words": _schema("word", ""),
    "joined_phrases": _schema("word", ""),
    "topic_windows": _schema("x y", "width w_xy windows"),
    "document_sample": _schema("", "origin group_id hash tokens"),
}
WORD_TABLES = ("words", "phrases")
PAIR_TABLES = ("span_pairs", "window_pairs", "position_pairs")


def grouped(table: str) -> str:
    """Returns the name of the table that has the same counts for each group."""
    return f"group_{table}"


SCHEMAS |= {grouped(name): _schema("word", "f d w f_corpus group_id") for name in WORD_TABLES}
SCHEMAS |= {grouped(name): pa.schema([*SCHEMAS[name], *_schema("", "group_id")]) for name in PAIR_TABLES}

# Kept text, which cooc.counts.text describes.
_NUMBERS = pa.list_(pa.field("element", pa.int32(), nullable=False))
TOKEN_ATTRIBUTES = ("form", "lemma", "tag")
TEXT_TABLES = ("text_documents", "text_content", "text_index")
SCHEMAS["text_documents"] = pa.schema(
    [
        *_schema("source", "document"),
        pa.field("name", pa.string()),
        *_schema("", "group_id tokens"),
        pa.field("sentence_lengths", _NUMBERS, nullable=False),
    ]
)
SCHEMAS["text_content"] = pa.schema(
    [
        *_schema("source", "document"),
        *_schema("text", ""),
        *(pa.field(name, _NUMBERS, nullable=False) for name in ("irregular_starts", "irregular_ends")),
    ]
)
SCHEMAS["text_index"] = pa.schema(
    [
        *_schema("word", ""),
        *(pa.field(name, pa.string()) for name in TOKEN_ATTRIBUTES),
        pa.field("positions", _NUMBERS, nullable=False),
    ]
)


class PairTable(NamedTuple):
    """One kind of pair count: the windows, the positions, or one span of the span table."""

    name: str
    span: int | None = None
    subcorpus: int = 0  # where the rows of several are read side by side


SLIDING_WINDOW_PAIRS = PairTable("window_pairs")
POSITION_PAIRS = PairTable("position_pairs")


def span_pairs(span: int) -> PairTable:
    return PairTable("span_pairs", span)
