"""The corpus behind tests/fixtures/format-2-groups, read with no help from cooc."""

import re
from collections import Counter

from tests.harness import ROOT

CORPUS = ROOT / "tests/fixtures/format-2-groups/corpus.vrt"
DOCUMENTS = [
    (dict(re.findall(r'(\w+)="(.*?)"', opening)), [f"{word}/{tag}" for word, tag in re.findall(r"(.+)\t(.+)", body)])
    for opening, body in re.findall(r"<text (.*?)>(.*?)</text>", CORPUS.read_text(), re.DOTALL)
]


def frequencies(is_chosen=lambda _: True):
    return Counter(word for fields, words in DOCUMENTS if is_chosen(fields) for word in words)


def near(is_node, left, right, is_chosen=lambda _: True):
    return Counter(
        other
        for fields, words in DOCUMENTS
        for at, word in enumerate(words)
        if is_chosen(fields) and is_node(word)
        for other in words[max(0, at - left) : at] + words[at + 1 : at + 1 + right]
    )
