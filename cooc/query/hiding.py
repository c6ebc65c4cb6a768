"""Hides words by their tag or by a stop list. That changes no count."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from os.path import exists

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.query.settings import HidingSettings
from cooc.query.tags import matching_tags, tags_of
from cooc.store.environment import Environment
from cooc.text.languages import LANGUAGES, WITH_DOTLESS_I
from cooc.text.stop_words import CODES_BY_NAME, stop_words_of
from cooc.text.terms import Spelling

IsHidden = Callable[[str], bool]


def hiding(environment: Environment, counts: StoredCounts, settings: HidingSettings) -> IsHidden | None:
    """Returns the test for a hidden word, or None if no word is hidden."""
    if not (settings.tag or settings.stop_words):
        return None
    wanted_tags = _tags_among(counts, settings.tag) if settings.tag else None
    stop_words = _stop_words(environment, counts, settings)
    has_dotless_i = counts.spelling.has_dotless_i or (settings.stop_words or "").lower() in WITH_DOTLESS_I
    lowering = replace(counts.spelling, keep_case=False, has_dotless_i=has_dotless_i)

    def is_hidden(word: str) -> bool:
        if wanted_tags is not None and word.rpartition("/")[2] not in wanted_tags:
            return True
        bare = counts.spelling.untagged(word)
        if counts.spelling.keep_case and lowering.word(bare) in stop_words:
            return True
        return bare in stop_words or word.lower() in stop_words

    return is_hidden


def stop_list_file(settings: HidingSettings) -> str | None:
    """Returns the path in `stop_words`, or None if it has none. A language's code is never taken for a file's name."""
    given = settings.stop_words
    if not given or given.lower() in LANGUAGES:
        return None
    if given.lower() in CODES_BY_NAME and not exists(given):
        raise CoocError(
            f"There is no file {given}. For that language's list, give its code: "
            f"`stop_words='{CODES_BY_NAME[given.lower()]}'`."
        )
    return given


def _tags_among(counts: StoredCounts, patterns: Sequence[str]) -> set[str]:
    if not counts.spelling.has_tags:
        raise CoocError(f"`tag` needs tags, which {counts.folder} lacks. Count a tagged corpus with `tags=True`.")
    return matching_tags(tags_of(counts), patterns)


def _stop_words(environment: Environment, counts: StoredCounts, settings: HidingSettings) -> Set[str]:
    """Returns the words of the user's list or of the named language, spelled as the counted words are."""
    if not settings.stop_words:
        return set()
    spelling = replace(counts.spelling, has_tags=False)
    if file := stop_list_file(settings):
        from cooc.lists.readers import read_stop_words  # deferred: most questions read no list

        return read_stop_words(environment.locate_list(file), spelling, environment.notify)
    return _function_words(settings.stop_words.lower(), spelling)


@lru_cache(maxsize=4)  # the explorer needs them for each table
def _function_words(language: str, spelling: Spelling) -> frozenset[str]:
    entries = stop_words_of(language)
    if spelling.on_whitespace:  # such tokens keep the apostrophe that they were written with
        entries |= {entry.replace("'", "’") for entry in entries}
    if spelling.keep_case:
        entries |= {entry.capitalize() for entry in entries}
    return frozenset(word for entry in entries for word in spelling.words(entry))
