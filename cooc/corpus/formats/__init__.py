"""The corpus formats. A new one is a module with a `Format`, and a line in this table."""

from functools import cache
from importlib import import_module
from typing import Any

# By name, since look-ups need the names and cannot wait for the imports. A file's content is tried in this order.
FORMATS = {
    "parquet": "parquet:PARQUET",
    "arrow": "arrow:ARROW",
    "orc": "orc:ORC",
    "warc": "warc:WARC",
    "mediawiki": "mediawiki:MEDIAWIKI",
    "tei": "tei:TEI",
    "html": "html_pages:HTML",
    "subtitles": "subtitles:SUBTITLES",
    "conllu": "conllu:CONLLU",
    "vrt": "vertical:VRT",
    "wikiextractor": "wikiextractor:WIKIEXTRACTOR",
    "jsonl": "jsonl:JSONL",
    "json": "json_values:JSON",
    "tsv": "delimited:TSV",
    "csv": "delimited:CSV",
    "word-tag": "word_tag:WORD_TAG",
    "baskets": "baskets:BASKETS",
    "text": "plain:TEXT",
}


@cache
def format_named(name: str) -> Any:
    """Imports a format's module, and returns its `Format`."""
    module, _, attribute = FORMATS[name].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), attribute)
