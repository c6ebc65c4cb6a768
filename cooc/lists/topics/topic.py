"""What a topic is, and how its words and its id are usually written."""

import re
from collections.abc import Iterable

Topic = list[str]  # its words as they were given, the best first
OUTLIERS = "-1"  # the id under which BERTopic and its kin gather the documents that fit no topic
WORD_KEYS = ("representation", "words", "topwords", "keywords", "terms", "topic")
ID_KEYS = ("topic", "topicid", "id")
_WEIGHT = r"(?<![\d.])-?[\d.]+(?:e[-+]?\d+)?"
WEIGHTED_WORD = re.compile(rf'{_WEIGHT}\*"(.*?)"(?= *\+ *-?[\d.]|[\s\'",)\]]|$)')  # as gensim prints it
_TERM_END = re.compile(r"(?<!&amp);|(?<!\d),|,(?!\d)")  # not those in at&amp;t and 1,000
_LONGEST_MEAN_TERM = 3  # words


class Topics(list[Topic]):
    """Topics in their order. `ids` has their own ids, or nothing unless each has a different one."""

    def __init__(self, topics: Iterable[Topic], ids: Iterable[object] = ()) -> None:
        super().__init__(topics)
        given = [str(topic_id) for topic_id in ids if topic_id is not None]
        self.ids = given if len(set(given)) == len(self) else []


def words_in(cell: str) -> Topic:
    """Returns the words of a topic that is written in one cell."""
    if weighted := WEIGHTED_WORD.findall(cell):
        return weighted
    if cell.startswith("["):  # a Python list, as pandas saves one
        return [word for _, word in re.findall(r"""(['"])(.*?)\1""", cell) if word]
    spaced = cell.split()
    parts = _TERM_END.split(cell) if len(spaced) > 1 else re.split("[,;]", cell)
    terms = [part.strip() for part in parts if part.strip()]
    # A stray comma in a word must not make two long terms of a topic that has spaces between its words.
    if len(terms) > 1 and len(spaced) <= _LONGEST_MEAN_TERM * len(terms):
        return terms
    return spaced
