"""How files become documents, sentences and words."""

import codecs
from dataclasses import dataclass

from cooc.corpus.formats import FORMATS
from cooc.errors import CoocError
from cooc.settings.options import Settings, option
from cooc.text.terms import Spelling


def _codec_name(encoding: str) -> str:
    try:
        b"\xff a".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, UnicodeError):
        raise CoocError(f"--encoding {encoding} is unknown. Try a name such as cp1252.") from None


@dataclass(frozen=True)
class ReadSettings(Settings):
    """How a file is decoded may differ between counts that are merged. What is counted in it may not."""

    format: str | None = option(
        None, "read every file as this, whatever it looks like", choices=tuple(FORMATS), needs_files=True
    )
    text_column: str | None = option(None, "the column or key that holds the text", metavar="NAME")
    encoding: str | None = option(
        None, "of the files that are not in Unicode already", metavar="NAME", check=_codec_name, needs_files=True
    )
    document: str = option(
        "line",
        "what a document is in plain text",
        choices=("line", "paragraph", "file"),
        must_agree=True,
        needs_files=True,
    )
    document_element: str | None = option(
        None,
        "what a document is in vertical files (default: text or doc)",
        metavar="NAME",
        must_agree=True,
        needs_files=True,
    )
    lemma: bool = option(False, "count lemmas in vertical and CoNLL-U files", bool, must_agree=True, needs_files=True)
    word_column: int | None = option(
        None, "the word's column in vertical files (default: as declared, or 1)", int, low=1, needs_files=True
    )
    lemma_column: int | None = option(
        None, "the lemma's column in vertical files (default: as declared, or detected)", int, low=1, needs_files=True
    )
    skip_bad_records: bool = option(False, "tally malformed records instead of stopping", bool, needs_files=True)
    tokenizer: str = option(
        "auto",
        "auto is tagger for vertical and CoNLL-U files, and else unicode; whitespace suits tokenized text",
        choices=("auto", "unicode", "whitespace", "tagger"),
        must_agree=True,
    )
    keep_case: bool = option(False, "do not lower the words", bool, must_agree=True)
    turkish: bool = option(False, "lower I to ı, as Turkish and Azerbaijani do", bool, must_agree=True)
    sentences: str = option(
        "auto", "line ends a sentence at line breaks alone", choices=("auto", "line"), must_agree=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lemma_column:
            self._settle("lemma", True)

    @property
    def spelling(self) -> Spelling:
        is_tagged = self.tokenizer == "tagger"
        return Spelling(is_tagged or self.tokenizer == "whitespace", self.keep_case, is_tagged, self.turkish)
