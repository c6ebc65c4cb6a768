"""Running text with a tag joined to each token, as in `green_JJ tea_NN` or `green/JJ tea/NN`."""

import re
from collections.abc import Iterator

import numpy as np

from cooc.corpus.formats.shapes import refuse_hard_wrapped
from cooc.corpus.formats.tagged import NOTHING, SENTENCE_END, Joiner, Memo
from cooc.corpus.records import BLANK_LINE, LINE_END, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.kernels.arrays import PADDING
from cooc.text.documents import Documents, Fields

_JOINTS = "_/|"
_TAG = re.compile(r"[A-Za-z][A-Za-z\d$*+|:.(),-]{0,24}|[^\w\s]{1,3}|-[A-Z]+-")
# From the tag sets of the Penn Treebank, Brown, CLAWS, Stuttgart and Universal Dependencies.
_USUAL_TAG = re.compile(
    r"(NN|NP|VB|VV|JJ|RB|PRP|AJ|AT|ADJ)[A-Z\d$]{0,3}|DT|IN|NOUN|VERB|ADV|DET|ADP|PRON|PROPN|ART|APPR", re.IGNORECASE
)
_SAMPLE_CHARACTERS = 4000
_CONVINCING_TOKENS = 30
_MARKUP = re.compile(r"</?\w[^<>\n]*>")


def _joint_in(head: str) -> str | None:
    """Returns the sign that joins a tag to nearly every word, if one does."""
    sample = head[:_SAMPLE_CHARACTERS]
    for joint in _JOINTS:
        if sample.count(joint) < max(2, len(sample) // 40):
            continue
        tokens = [token for token in _MARKUP.sub(" ", sample).split() if any(map(str.isalnum, token))]
        parts = (token.rpartition(joint) for token in tokens)
        tags = [tag for word, _, tag in parts if word and _TAG.fullmatch(tag)]
        if len(tags) < max(2, 0.9 * len(tokens)):
            continue
        usual = list(filter(_USUAL_TAG.fullmatch, tags))
        # In lower case a single one shows nothing, as in log_in and sign_in.
        are_usual = len(usual) >= 0.3 * len(tags) and (usual[0].isupper() or len(set(usual)) > 1)
        are_short_codes = all(tag == tag.upper() or len(tag) < 3 for tag in tags)
        if are_usual or (are_short_codes and len(tags) >= _CONVINCING_TOKENS and 2 < len(set(tags)) < len(tags) / 2):
            return joint
    return None


def _recognises(head: str) -> bool:
    return _joint_in(head) is not None


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    if settings.lemma:
        raise CoocError(f"{name} has words with their tags, and no lemmas. Drop `lemma`.")
    lines = [line for line in head[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    if not settings.names_document and len(lines) > 2 and all(len(line.split()) == 1 for line in lines):
        raise CoocError(
            f"{name} has a token on each line, and each line would be a document. "
            "Pass `document='paragraph'` or `document='file'`, or `document='line'` if you mean that."
        )
    if not settings.names_document:
        refuse_hard_wrapped(name, head.split("\n")[:-1])
    joint = _joint_in(head) or max(_JOINTS, key=head.count)
    return Findings(joint, separator=b"\n" if settings.document == "line" else None)


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._settings = reading.settings
        self._joint: str = reading.layout
        self.joiner = Joiner(reading, marks_sentences=False, way_out="Choose a smaller `document`.")
        self._words = Memo(lambda tokens: self.joiner.snippets_for([self._parts_of(token)[0] for token in tokens]))
        self._tags = Memo(lambda tokens: self.joiner.tags_for([self._parts_of(token)[1] for token in tokens]))

    def _parts_of(self, token: str) -> tuple[str, str]:
        word, _, tag = token.rpartition(self._joint)
        if not word:
            return token, ""
        if re.fullmatch(r"-[LR][RSC]B-", word):  # the Penn Treebank's brackets
            return "(", tag
        return word.replace("\\/", "/"), tag

    def read(self, records: bytes) -> Documents:
        """Returns the documents that end within these records. Each token takes two snippets: its gap, and itself."""
        if b"<" in records:
            records = re.sub(_MARKUP.pattern.encode(), b" ", records)
        text = np.frombuffer(records + bytes(PADDING), np.uint8)
        edges = np.flatnonzero(np.diff(text > ord(" "), prepend=False)).astype(np.int32)
        starts, ends = edges[::2].copy(), edges[1::2].copy()
        words = self._words((text, starts, ends))
        if self._settings.tags:
            words = self.joiner.tagged(words, self._tags((text, starts, ends)))

        line_ends = np.flatnonzero(text == ord("\n"))
        breaks_before = np.bincount(np.searchsorted(starts, line_ends), minlength=len(starts) + 1)
        snippets = np.full(2 * len(starts) + 1, NOTHING)
        snippets[1::2] = words
        snippets[::2][breaks_before >= (1 if self._settings.sentences == "line" else 2)] = SENTENCE_END
        openings: dict[int, Fields] = {}
        if self._settings.document != "file":
            least_breaks = 1 if self._settings.document == "line" else 2
            openings = {2 * int(token): {} for token in np.flatnonzero(breaks_before >= least_breaks)}
        return self.joiner.add(snippets, openings)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    reader = _Reader(reading)
    boundary = LINE_END if reading.settings.document == "line" else BLANK_LINE
    for records in whole_records(chunks, boundary, reading.source):
        yield reader.read(records)
    yield reader.joiner.finish()


WORD_TAG = Format(_examine, _read, recognises=_recognises, is_tagged=True)
