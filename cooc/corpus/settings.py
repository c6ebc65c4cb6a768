"""How files become documents, sentences and words."""

import codecs
import re
from dataclasses import dataclass

from cooc.corpus.formats import FORMATS
from cooc.errors import CoocError
from cooc.settings.options import Settings, option
from cooc.text.terms import Spelling


class _Default(str):
    """A default that can be told from the same value when the user names it. It is compared and stored as that."""


def _codec_name(encoding: str) -> str:
    """Returns Python's own name for a text encoding."""
    try:
        b"\xff a".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, UnicodeError):
        raise CoocError(f"`encoding='{encoding}'` is unknown. Try a name such as cp1252.") from None


def _checked_pattern(text: str) -> str:
    try:
        if re.compile(text).groupindex:
            return text
    except re.error as error:
        raise CoocError(f"`path_pattern` is no regular expression: {error}. Write a field as (?P<name>...).") from None
    raise CoocError("`path_pattern` names no field. Write one as (?P<name>...).")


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
        _Default("line"),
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
    tags: bool = option(False, "count word/TAG in vertical and CoNLL-U files", bool, must_agree=True, needs_files=True)
    tag_column: int | None = option(
        None, "the tag's column in vertical files (default: as declared, or detected)", int, low=1, needs_files=True
    )
    path_pattern: str | None = option(
        None,
        "fields from each file's path, as in '(?P<year>[0-9]{4})_'",
        metavar="REGEX",
        check=_checked_pattern,
        needs_files=True,
    )
    metadata: str | None = option(
        None, "fields from a table with a row for each file", metavar="FILE", needs_files=True
    )
    skip_bad_records: bool = option(False, "tally malformed records instead of stopping", bool, needs_files=True)
    keep_markup: bool = option(
        False, "count HTML tags, character references and a literal \\n in a text as written", bool, must_agree=True
    )
    tokenizer: str = option(
        "auto",
        "auto is tagger for vertical and CoNLL-U files, items for baskets and lists of tokens, and else unicode; "
        "whitespace suits tokenized text",
        choices=("auto", "unicode", "whitespace", "tagger", "items"),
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
        if self.tag_column:
            self._settle("tags", True)
        if self.tags and self.tokenizer not in ("auto", "tagger"):
            raise CoocError("`tags` keeps a tagger's tokens as they are. Drop `tokenizer`.")

    @property
    def names_document(self) -> bool:
        """Returns whether the user has said what a document is."""
        return not isinstance(self.document, _Default)

    @property
    def spelling(self) -> Spelling:
        return Spelling(
            on_whitespace=self.tokenizer in ("whitespace", "tagger", "items"),
            keep_case=self.keep_case,
            is_tagged=self.tokenizer == "tagger",
            has_dotless_i=self.turkish,
            has_tags=self.tags,
            has_items=self.tokenizer == "items",
        )
