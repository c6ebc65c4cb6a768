"""How files become documents, sentences and words."""

import codecs
import re
from dataclasses import dataclass

from cooc.corpus.formats import FORMATS
from cooc.errors import CoocError
from cooc.settings.options import Settings, option
from cooc.text.languages import DICTIONARIES, WITH_DOTLESS_I, checked_language, require_dictionary
from cooc.text.terms import LETTER_RULES, TOKEN_RULES, Spelling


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


def _checked_date_format(text: str) -> str:
    if not re.search("%[Yys]", text) or re.search("%[^%aAbBcdfHIjmMpSsxXyYzZ]", text):
        raise CoocError(f"`date_format` takes strftime's codes, with a year, as in '%m/%d/%Y'. {text!r} is not that.")
    if "%d" in text and not re.search("%[mbB]", text):
        raise CoocError(f"`date_format` {text!r} has a day and no month. %m is the month, and %M the minute.")
    return text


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
    language: str | None = option(
        None,
        "the text's language, such as en, for its casing and its lemmas",
        metavar="CODE",
        check=checked_language,
    )
    lemma: bool = option(
        False, "count lemmas: a tagged file's own, or those of the dictionary of `language`", bool, must_agree=True
    )
    word_column: int | None = option(
        None, "the word's column in vertical files (default: as declared, or 1)", int, low=1, needs_files=True
    )
    lemma_column: int | None = option(
        None, "the lemma's column in vertical files (default: as declared, or detected)", int, low=1, needs_files=True
    )
    tags: bool = option(False, "count word/TAG in tagged files", bool, must_agree=True, needs_files=True)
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
    date_format: str | None = option(
        None, "of the fields' dates that are not ISO's, as in '%m/%d/%Y'", metavar="FORMAT", check=_checked_date_format
    )
    skip_bad_records: bool = option(False, "tally malformed records instead of stopping", bool, needs_files=True)
    keep_markup: bool = option(
        False, "count HTML tags, character references and a literal \\n in a text as written", bool, must_agree=True
    )
    tokenizer: str = option(
        "auto",
        "auto is tagger for tagged files, items for baskets and lists of tokens, and else unicode, "
        "which finds the words of any script; letters takes runs of letters; whitespace suits tokenized text",
        choices=("auto", "unicode", "letters", "whitespace", "tagger", "items"),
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
        if self.language in WITH_DOTLESS_I:
            self._settle("turkish", True)
        elif self.language and self.turkish:
            raise CoocError(f"`turkish` would misspell the words of `language='{self.language}'`. Drop one of them.")
        if self.lemma and self.language and self.tokenizer not in ("auto", "tagger"):
            require_dictionary(self.language)

    @property
    def names_document(self) -> bool:
        """Returns whether the user has said what a document is."""
        return not isinstance(self.document, _Default)

    @property
    def shows_text(self) -> bool:
        """Returns whether the text is wanted too, as it was written."""
        return False

    @property
    def needs_annotation(self) -> bool:
        """Returns whether a tagged file's other columns are read. Forms that are cut anew have no lemma or tag."""
        return self.shows_text and (self.lemma or self.tokenizer in ("auto", "tagger", "whitespace"))

    @property
    def spelling(self) -> Spelling:
        takes_dictionary = (
            self.lemma and self.language in DICTIONARIES and not (self.tags or self.tokenizer == "tagger")
        )
        return Spelling(
            on_whitespace=self.tokenizer in ("whitespace", "tagger", "items"),
            keep_case=self.keep_case,
            is_tagged=self.tokenizer == "tagger",
            has_dotless_i=self.turkish,
            rules=TOKEN_RULES if self.tokenizer in ("auto", "unicode", "tagger") else LETTER_RULES,
            has_lemmas=self.lemma,
            has_tags=self.tags,
            has_items=self.tokenizer == "items",
            lemma_language=self.language if takes_dictionary else None,
        )
