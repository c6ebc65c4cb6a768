"""The corpus formats. A new one is a module with a `Format`, and a line in this table."""

from importlib import import_module
from typing import Any

# By name, since look-ups need the names and cannot wait for the imports. A file's content is tried in this order.
FORMATS = {
    "parquet": "parquet:PARQUET",
    "mediawiki": "mediawiki:MEDIAWIKI",
    "conllu": "conllu:CONLLU",
    "vrt": "vertical:VRT",
    "wikiextractor": "wikiextractor:WIKIEXTRACTOR",
    "jsonl": "jsonl:JSONL",
    "tsv": "delimited:TSV",
    "csv": "delimited:CSV",
    "baskets": "baskets:BASKETS",
    "text": "plain:TEXT",
}


def format_named(name: str) -> Any:
    """Imports a format's module, and returns its `Format`."""
    module, _, attribute = FORMATS[name].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), attribute)
