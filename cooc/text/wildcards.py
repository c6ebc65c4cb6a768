"""In a word that is looked up, `*` stands for any characters and `?` for one."""

import re


def has_wildcards(entry: str) -> bool:
    """A question mark at the end is punctuation."""
    return bool(re.search(r"\*|\?(?=\w)", entry))


def pattern_of(word: str) -> str:
    """As a regular expression that both Python and Arrow take."""
    if not has_wildcards(word):
        return re.escape(word)
    return "".join(
        {"*": ".*", "?": "."}.get(character) or re.escape(character) for character in re.sub(r"\*+", "*", word)
    )
