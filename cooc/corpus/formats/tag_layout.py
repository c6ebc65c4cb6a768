"""Finds out from the start of a text whether tags are joined to its words, and how."""

import re
from collections.abc import Iterable
from itertools import islice
from statistics import mode
from typing import NamedTuple

from cooc.corpus.settings import ReadSettings
from cooc.errors import CoocError

JOINTS = "_/|"
_TAG = re.compile(r"[A-Za-z][A-Za-z\d$*+|:.(),-]{0,24}|[^\w\s]{1,3}|-[A-Z]+-")
# From the tag sets of the Penn Treebank, Brown, CLAWS, Stuttgart and Universal Dependencies.
_USUAL_TAG = re.compile(
    r"(NN|NP|VB|VV|JJ|RB|PRP|AJ|AT|ADJ)[A-Z\d$]{0,3}|DT|IN|NOUN|VERB|ADV|DET|ADP|PRON|PROPN|ART|APPR", re.IGNORECASE
)
SAMPLE_CHARACTERS = 4000
_CONVINCING_TOKENS = 30
MARKUP = re.compile(r"</?\w[^<>\n]*>")
LINE_REFERENCE = re.compile(r"^[ \t]*(?:[A-Za-z]{0,4}\d[\d.:-]*[ \t]+){1,2}", re.MULTILINE)  # as Brown's A01 0010
_SAMPLE_TEXTS = 50


class TagLayout(NamedTuple):
    """The parts of a token. The word is the first."""

    joint: str
    width: int = 2
    tag: int = 1
    lemma: int | None = None


def has_line_references(head: str) -> bool:
    lines = [line for line in head[:SAMPLE_CHARACTERS].split("\n") if line.strip()]
    return sum(bool(LINE_REFERENCE.match(line)) for line in lines) >= max(1, 0.8 * len(lines))


def tag_layout_of(head: str) -> TagLayout | None:
    """Returns how a tag is joined to nearly every word, if one is."""
    sample = head[:SAMPLE_CHARACTERS]
    for joint in JOINTS:
        if sample.count(joint) < max(2, len(sample) // 40):
            continue
        running = LINE_REFERENCE.sub("", sample) if has_line_references(sample) else sample
        tokens = [token for token in MARKUP.sub(" ", running).split() if any(map(str.isalnum, token))]
        if layout := _with_more_parts(tokens, joint):
            return layout
        parts = (token.rpartition(joint) for token in tokens)
        if _are_tags([tag for word, _, tag in parts if word], len(tokens), may_be_unusual=True):
            return TagLayout(joint)
    return None


def _with_more_parts(tokens: list[str], joint: str) -> TagLayout | None:
    """Recognises tokens such as `teas/NNS/tea` and `teas|tea|NOUN`. The lemma is the part that begins as the word."""
    width = mode(token.count(joint) + 1 for token in tokens) if tokens else 0
    if width < 3:
        return None
    rows = [token.split(joint) for token in tokens if token.count(joint) + 1 == width]
    alike = {at: sum(row[at][:2].lower() == row[0][:2].lower() for row in rows) for at in range(1, width)}
    lemma = next((at for at, times in alike.items() if times >= len(rows) / 2), None)
    for at in range(1, width):
        if at != lemma and _are_tags([row[at] for row in rows], len(tokens), may_be_unusual=lemma is not None):
            return TagLayout(joint, width, at, lemma)
    return None


def _are_tags(parts: list[str], tokens: int, may_be_unusual: bool) -> bool:
    tags = list(filter(_TAG.fullmatch, parts))
    if len(tags) < max(2, 0.9 * tokens):
        return False
    usual = list(filter(_USUAL_TAG.fullmatch, tags))
    # In lower case a single one shows nothing, as in log_in and sign_in.
    if len(usual) >= 0.3 * len(tags) and (usual[0].isupper() or len(set(usual)) > 1):
        return True
    are_short_codes = may_be_unusual and all(tag == tag.upper() or len(tag) < 3 for tag in tags)
    return are_short_codes and len(tags) >= _CONVINCING_TOKENS and 2 < len(set(tags)) < len(tags) / 2


def refuse_tagged_texts(name: str, texts: Iterable[str], settings: ReadSettings) -> None:
    """Refuses a table whose first texts are tagged, since each tag would be counted as a word or a part of one."""
    sample = "\n".join(text[:SAMPLE_CHARACTERS] for text in islice(texts, _SAMPLE_TEXTS))
    if settings.tokenizer != "whitespace" and " " in sample and tag_layout_of(sample):
        raise CoocError(
            f"{name} has texts with a tag on each word, as in {sample[:30]!r}. Save them as a text file with a "
            "document on each line, or pass `tokenizer='whitespace'` to count each word together with its tag."
        )
