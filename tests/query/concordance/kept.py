"""Generated text that is counted with its text kept, and where a line lies in it."""

import json

import cooc as api
from tests import reference
from tests.harness import write

WHOLE_DOCUMENT = {"width": 10_000}


def write_corpus(path, corpus):
    """Every other document is of the part "odd"."""
    records = (
        {"text": reference.as_lines([document]), "part": "odd" if number % 2 else "even"}
        for number, document in enumerate(corpus, 1)
    )
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def count(file, **options):
    usual = {"all_pairs": True, "min_count": 1, "group_by": "part", "keep_text": True, "cores": 1}
    return api.count(file, **usual | options)


def places_of(lines):
    """Each line's document, and the tokens at which its hit starts and ends. It needs the whole document as context."""
    places = []
    for line in lines.itertuples():
        start = len(reference.tokenize(line.left))
        places.append((line.document, start, start + len(reference.tokenize(line.node))))
    return places
