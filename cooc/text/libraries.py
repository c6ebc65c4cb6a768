"""The releases of the libraries that have a say in what a word is, for the manifest."""

import unicodedata
from importlib.metadata import version

from cooc.text.terms import Spelling


def library_versions(spelling: Spelling) -> dict[str, str]:
    versions = {"unicode": unicodedata.unidata_version}
    if spelling.has_word_boundaries:
        from icu4py import icu_version

        versions["icu"] = icu_version
    if spelling.lemma_language:
        versions["simplemma"] = version("simplemma")
    return versions
