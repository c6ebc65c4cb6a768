"""In a word that is looked up, `*` stands for any characters and `?` for one."""

import re

_AS_REGEX = {"*": ".*", "?": "."}
_IN_URL = "://"  # there, a question mark opens the query


def has_wildcards(entry: str) -> bool:
    """Returns whether an entry has a wildcard. A word's one final question mark is none, and nor is one in a URL."""
    return "*" in entry or any(re.search(r"\?\w|\w\?\?", word) for word in entry.split() if _IN_URL not in word)


def pattern_of(word: str) -> str:
    """Returns the word as a regular expression for Arrow. Python's engine would backtrack without end on some."""
    if not has_wildcards(word):
        return re.escape(word)
    with_single_stars = re.sub(r"\*+", "*", word)
    as_regex = {"*": ".*"} if _IN_URL in word else _AS_REGEX
    return "".join(as_regex.get(character, re.escape(character)) for character in with_single_stars)
