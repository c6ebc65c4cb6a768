"""The text formats, one module each. Parquet is not a stream of text, and has its own reader."""

from cooc.corpus.formats.base import Format
from cooc.corpus.formats.conllu import CONLLU
from cooc.corpus.formats.delimited import CSV, TSV
from cooc.corpus.formats.jsonl import JSONL
from cooc.corpus.formats.mediawiki import MEDIAWIKI
from cooc.corpus.formats.plain import TEXT
from cooc.corpus.formats.vertical import VRT
from cooc.corpus.formats.wikiextractor import WIKIEXTRACTOR

# In the order in which a file's content is tried.
TEXT_FORMATS: dict[str, Format] = {
    "mediawiki": MEDIAWIKI,
    "conllu": CONLLU,
    "vrt": VRT,
    "wikiextractor": WIKIEXTRACTOR,
    "jsonl": JSONL,
    "tsv": TSV,
    "csv": CSV,
    "text": TEXT,
}
