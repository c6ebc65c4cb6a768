"""A node is what a user asks about: one word, or several that are added up, by a wildcard or over a word's tags."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple

from cooc.counts.rows import by_selection, word_rows
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.store.environment import Environment
from cooc.text.wildcards import has_wildcards, pattern_of

_CANDIDATES = 100_000


class Node(NamedTuple):
    name: str
    words: list[str]


class UnknownWord(CoocError):
    def __init__(self, word: str, near: Sequence[str]) -> None:
        self.word, self.reason, self.near = word, f"{word!r} is not in the corpus.", near
        super().__init__(f"{self.reason} " + (f"Near spellings: {', '.join(near)}." if near else "Check the spelling."))


def term_of(counts: StoredCounts, entry: str) -> str:
    term = counts.spelling.term(entry)
    if has_wildcards(entry) and not has_wildcards(term):
        raise CoocError(f"This look-up has no wildcards, and {entry!r} would find {term!r} alone. Give one word.")
    return term


def node_of(counts: StoredCounts, entry: str) -> Node:
    """Of several words, only those that the count paired are taken, so that their sums fit together."""
    spelling, term = counts.spelling, counts.spelling.term(entry)
    if not (has_wildcards(entry) or spelling.has_tags):
        return Node(term, [term])
    if (has_wildcards(term) or not has_wildcards(entry)) and word_rows(counts.parts["words"], {term: 0}):
        return Node(term, [term])
    import pyarrow.compute as pc

    name = spelling.word(spelling.cleaned(entry.strip())) if has_wildcards(entry) else term
    pattern = f"^{pattern_of(name)}{'(/[^/]*)?' * spelling.has_tags}$"
    words = [
        word
        for rows in counts.terms("words", counts.settings.min_count)
        for word in rows["word"].filter(pc.match_substring_regex(rows["word"], pattern)).to_pylist()
    ]
    if words and counts.has("listed_words"):
        words = list(set(words) & set(counts.read("listed_words")["word"].to_pylist())) or words
    if not words and has_wildcards(entry):
        raise CoocError(f"No word that {counts.folder} pairs matches {entry!r}. Try a wider pattern.")
    return Node(name, sorted(words) or [term])


def paired_nodes(counts: StoredCounts, entries: Sequence[str]) -> list[Node]:
    nodes = [node_of(counts, entry) for entry in entries]
    for node in nodes:
        require_paired(counts, node)
    return nodes


def require_paired(counts: StoredCounts, node: Node) -> None:
    """Says why a node has no partners, if that is for any other reason than that it met none."""
    word, numbered = node.name, {word: number for number, word in enumerate(node.words)}
    if counts.spelling.is_phrase(word):
        if counts.window or not word_rows(counts.parts.get("phrases", []), numbered):
            raise CoocError(
                f"{word!r} is a phrase, which only `count()` `pairs` or `phrases` counts. Look up a single word."
            )
        return
    known = word_rows(counts.parts["words"], numbered)
    if not known or not by_selection(known, [counts.chosen])[0]["f"].any():
        raise unknown_word(counts, node)
    if (f := known.get("f_corpus", known["f"]).max()) < counts.settings.min_count:
        raise CoocError(
            f"{word!r} occurs {f} times, and {counts.folder} pairs only words that occur "
            f"{counts.settings.min_count} times. Count with a lower `min_count`."
        )
    if counts.has("listed_words") and not word_rows(counts.parts["listed_words"], numbered):
        raise CoocError(
            f"{word!r} was not in the `words` of {counts.folder}. Add it there, or count with `all_pairs=True`."
        )


def unknown_word(counts: StoredCounts, node: Node) -> CoocError:
    """Offers near spellings among the more frequent words."""
    if counts.chosen is not None and word_rows(counts.parts["words"], {node.words[0]: 0}):
        return CoocError(f"{node.name!r} does not occur in the chosen groups. Choose others with `where`.")
    tables = counts.terms("words", max(1, counts.manifest["totals"]["tokens"] // 10_000_000))
    known = [row for table in tables for row in zip(table["f"].to_pylist(), table["word"].to_pylist(), strict=True)]
    frequent = dict.fromkeys(counts.spelling.untagged(word) for _, word in sorted(known, reverse=True)[:_CANDIDATES])
    if node.name in frequent:  # under tags that are each too rare
        return CoocError(f"{node.name!r} has no tag with which it is paired. Count with a lower `min_count`.")
    alike = [other for other in frequent if abs(len(other) - len(node.name)) <= 2]
    return UnknownWord(node.name, get_close_matches(node.name, alike, n=5, cutoff=0.7))


def hiding(
    environment: Environment, counts: StoredCounts, tags: Sequence[str], stop_words: str | None
) -> Callable[[str], bool] | None:
    """Whether a word is to be hidden, if any is."""
    spelling, stopped = counts.spelling, set()
    if tags and not spelling.has_tags:
        raise CoocError(f"`tag` needs tags, which {counts.folder} lacks. Count a tagged corpus with `tags`.")
    if stop_words:
        from cooc.lists.readers import read_terms

        terms = read_terms(environment.locate_list(stop_words), replace(spelling, has_tags=False), environment.notify)
        stopped = {word for term in terms for word in term.split(spelling.separator)}
    wanted = _tags_among(counts, tags) if tags else None

    def is_hidden(word: str) -> bool:
        is_stopped = spelling.untagged(word) in stopped or word.lower() in stopped
        return is_stopped or (wanted is not None and word.rpartition("/")[2] not in wanted)

    return is_hidden if tags or stopped else None


def tags_of(counts: StoredCounts) -> list[str]:
    tables = counts.terms("words", counts.settings.min_count) if counts.spelling.has_tags else ()
    return sorted({word.rpartition("/")[2] for rows in tables for word in rows["word"].to_pylist()})


def _tags_among(counts: StoredCounts, patterns: Sequence[str]) -> set[str]:
    known, wanted = tags_of(counts), set()
    for pattern in patterns:
        if not (found := {tag for tag in known if fnmatchcase(tag.upper(), pattern.upper())}):
            raise CoocError(f"No word has the tag {pattern!r}. Choose from {', '.join(known[:100])}.")
        wanted |= found
    return wanted
