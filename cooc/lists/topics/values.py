"""Topics in Python's lists, mappings and frames, as the libraries of topic models return them."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Number
from typing import Any

from cooc.errors import CoocError
from cooc.lists.topics.topic import ID_KEYS, WORD_KEYS, Topic, Topics, words_in


def topics_in(value: Any, name: str = "topics") -> Topics:
    """Returns the topics in lists of words, of (word, weight) or of (number, those), or in a mapping to such lists."""
    if hasattr(value, "columns") and not set(WORD_KEYS).isdisjoint(map(_plain_key, value.columns)):
        value = value.to_dict("records")  # a pandas frame, such as BERTopic's table
    if isinstance(value, Mapping):
        value = value.get("topic_representations", value.get("topics", value))
    keys = list(value) if isinstance(value, Mapping) else []
    if isinstance(value, Mapping):
        value = value.values()
    if not isinstance(value, Iterable):
        raise CoocError(f"{name} holds no list of topics. Give a list of words for each topic.")
    given = list(value)
    topics = Topics((_topic_in(topic, name) for topic in given), keys or map(_id_in, given))
    if not any(len(topic) > 1 for topic in topics):
        raise CoocError(f"{name} holds no topic of two words or more. Give a list of words for each topic.")
    return topics


def _id_in(topic: Any) -> object:
    """Returns the number that stands before a topic's words, or under a usual key of its record."""
    if isinstance(topic, list | tuple) and len(topic) == 2 and isinstance(topic[0], Integral):
        return topic[0]
    if isinstance(topic, Mapping):
        for key, value in topic.items():
            if _plain_key(key) in ID_KEYS and isinstance(value, Integral):
                return value
    return None


def _plain_key(key: object) -> str:
    return str(key).lower().replace("_", "")


def _topic_in(topic: Any, name: str) -> Topic:
    if isinstance(topic, str):
        return words_in(topic)
    if isinstance(topic, Mapping):
        return _topic_in_mapping(topic, name)
    if not isinstance(topic, Iterable):
        raise _no_list_of_words(topic, name)
    entries = list(topic)
    if len(entries) == 2 and isinstance(entries[0], Number):  # after its number
        return _topic_in(entries[1], name)
    if len(entries) == 2 and isinstance(entries[1], Number):  # with its own coherence
        return _topic_in(entries[0], name)
    words = []
    for entry in entries:
        parts = entry if isinstance(entry, list | tuple) else [entry]  # a word and its weight, in either order
        texts = [str(part) for part in parts if isinstance(part, str)]
        if not texts:
            raise _no_list_of_words(topic, name)
        if texts[0]:
            words.append(texts[0])
    return words


def _topic_in_mapping(topic: Mapping[Any, Any], name: str) -> Topic:
    """Returns the words of a mapping from words to weights, or of a record that has them under a usual key."""
    if all(isinstance(weight, Number) for weight in topic.values()):
        return sorted(topic, key=lambda word: -topic[word])
    by_plain_key = {_plain_key(key): value for key, value in topic.items()}
    for key in WORD_KEYS:
        if key in by_plain_key:
            return _topic_in(by_plain_key[key], name)
    raise _no_list_of_words(topic, name)


def _no_list_of_words(topic: Any, name: str) -> CoocError:
    return CoocError(f"{name} has a topic that is no list of words: {str(topic)[:80]}. Give words, not their ids.")
