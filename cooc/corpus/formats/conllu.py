"""CoNLL-U. A document runs from one `# newdoc` to the next, or over the whole file."""

import re
from collections.abc import Iterator

from cooc.corpus.formats.base import Format, cut_after, documents_of
from cooc.corpus.source import Reading, Source
from cooc.text.documents import Documents

_ID = re.compile(rb"(\d{1,9})(?:([-.])(\d{1,9}))?")
_BEFORE_DOCUMENT = re.compile(rb"\n(?=# ?newdoc\b)")


def _recognises(head: str) -> bool:
    first_word = next((line for line in head.split("\n", 500) if line.strip() and not line.startswith("#")), "")
    return first_word.count("\t") == 9 and bool(re.match(r"1(-\d+)?\t", first_word))


def _blocks(chunks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    return cut_after(chunks, _BEFORE_DOCUMENT, source)


def _parse(block: bytes, reading: Reading) -> Documents:
    documents = [
        b"\n".join(_sentence(sentence, reading) for sentence in re.split(rb"\n[ \t]*\n", document))
        for document in _BEFORE_DOCUMENT.split(block)
    ]
    return documents_of([document for document in documents if document.strip()], sentence_per_line=True)


def _sentence(lines: bytes, reading: Reading) -> bytes:
    """By word form, this is the text as it was written: `don't` rather than `do` and `n't`."""
    by_lemma = reading.settings.lemma
    as_written = not by_lemma and reading.settings.tokenizer == "unicode"
    pieces, covered = [], 0
    for line in lines.split(b"\n"):
        if line.startswith(b"#") or not line.strip():
            continue
        fields = line.split(b"\t")
        if len(fields) != 10 or not (word_id := _ID.fullmatch(fields[0])):
            reading.bad_record("a word needs an id and 10 columns", line)
            continue
        is_empty_node, is_contraction = word_id[2] == b".", word_id[2] == b"-"
        if is_empty_node or int(word_id[1]) <= covered or (is_contraction and not as_written):
            continue
        if is_contraction:
            covered = int(word_id[3])
        pieces.append(fields[2] if by_lemma and fields[2] != b"_" else fields[1])
        if not (as_written and b"SpaceAfter=No" in fields[9]):
            pieces.append(b" ")
    return b"".join(pieces)


CONLLU = Format((".conllu",), _recognises, lambda name, head, settings: (None, None), _blocks, _parse)
