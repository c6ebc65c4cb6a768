"""Makes the rows that `cooc.text.annotation` describes from the words and the punctuation of a TEI file."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa

from cooc.text.annotation import ANNOTATION_TYPE, NEW_LINE, NO_SPACE, NO_VALUE, ROW_PART_SEPARATOR, SPACE

# These are put into the text, where they separate tokens as spaces do. XML cannot hold them.
EDGE = "\x1f"  # of a <pc>
JOIN = "\x1e"  # where the attribute join says that no space follows


class Token(NamedTuple):
    snippet: str  # what it adds to the text that is counted
    form: str
    lemma: str = ""
    tag: str = ""


def joins_of(attributes: Mapping[str, str]) -> tuple[str, str]:
    """Returns what an element's attribute join puts before it and after it."""
    join = attributes.get("join")
    return JOIN if join in ("left", "both") else "", JOIN if join in ("right", "both") else ""


class TeiAnnotator:
    """Punctuation has the spaces that it has in the file. Two words have one between them, unless they are joined."""

    def __init__(self, has_lemmas: bool, has_tags: bool) -> None:
        self._has_lemmas, self._has_tags = has_lemmas, has_tags
        self._documents: list[list[tuple[int, str, int, str, str, str]]] = [[]]  # the last is open
        self._spaces = ""  # since the last token
        self._follows_word = False

    def add_spaces(self, spaces: str) -> None:
        self._spaces += spaces

    def add_token(self, token: Token, is_word: bool) -> None:
        self._add_gap(is_word)
        self._add_row(token, written=token.form or NO_VALUE)

    def add_contraction(self, whole: Token, parts: list[Token], are_parts_counted: bool) -> None:
        if are_parts_counted:
            self.add_token(whole._replace(snippet=""), is_word=True)
            for part in parts:
                self._add_row(part, written="")
            return
        lemma = ROW_PART_SEPARATOR.join(part.lemma or part.form for part in parts)
        tag = ROW_PART_SEPARATOR.join(part.tag or NO_VALUE for part in parts)
        self.add_token(whole._replace(lemma=whole.lemma or lemma, tag=whole.tag or tag), is_word=True)

    def end_sentence(self) -> None:
        self._documents[-1].append((len("\n"), "", NEW_LINE, "", "", ""))

    def end_document(self) -> None:
        if self._documents[-1]:
            self._documents.append([])

    def finished(self) -> pa.Array:
        """Returns the annotations of the documents that have ended since the last call."""
        ended, self._documents = self._documents[:-1], self._documents[-1:]
        return pa.array(ended, ANNOTATION_TYPE)

    def _add_gap(self, is_word: bool) -> None:
        touches = not self._spaces.strip(EDGE) and not (is_word and self._follows_word)
        if touches or JOIN in self._spaces:
            self._documents[-1].append((0, "", NO_SPACE, "", "", ""))
        self._spaces, self._follows_word = "", is_word

    def _add_row(self, token: Token, written: str) -> None:
        form = token.form or NO_VALUE
        lemma = (token.lemma or form) if self._has_lemmas else ""
        tag = (token.tag or NO_VALUE) if self._has_tags else ""
        self._documents[-1].append((len(token.snippet.encode()), written, SPACE, form, lemma, tag))
