"""Queries that are words in a row, as in `freedom of *` or `go|went home`. They find the words as they are counted."""

import re
from dataclasses import replace

from cooc.errors import CoocError
from cooc.query.concordance.steps import ANY_TOKEN, AnyOf, Condition, Query, QueryError, Step, Test
from cooc.text.terms import Spelling
from cooc.text.wildcards import has_wildcards, pattern_of

_WILDCARDS, _RARE_LETTERS = "*?", "\u1681\u1682"  # of Ogham
_HIDE_WILDCARDS = str.maketrans(_WILDCARDS, _RARE_LETTERS)
_RESTORE_WILDCARDS = str.maketrans(_RARE_LETTERS, _WILDCARDS)
_ALTERNATIVES = re.compile(r"[^\s|]*(?:\s*\|\s*[^\s|]*)+")
_WHOLE_ITEM = re.compile(r".*\|.*", re.DOTALL)
_REGULAR_EXPRESSION = re.compile(r"\.[*+]|\{\d*,?\d+\}")
# Other tools' operators, and what to write for each. To pass over one as punctuation would change the question.
_OPERATORS = (
    (r"[{}]", 'For a lemma, write [lemma="go"].'),
    (r"\+", "Write * for any letters, or alone for any word."),
    (r"[()]", 'For an optional word, write CQL, as in "the" "cold"? "war".'),
    (r"[<>#]", 'For a gap, write CQL, as in "war" []{0,5} "peace", or use `near`.'),
    (r"!(?=\w)", 'For any other word, write [word!="war"].'),
    (r"\?", 'For one more letter at the end, write CQL, as in "wa.". Or leave it out.'),
    (r"(?<=[^\W\d]),(?=\w)", "For a choice of words, write go|went."),
    (r"[%$€£=^~\\]", "Leave it out."),
)
_TAG_AFTER_WORD = re.compile(r"(?<=[a-z*])_(?=[A-Z]{2}|[A-Z]\*)")


def parse_plain(text: str, spelling: Spelling) -> Query:
    if not spelling.on_whitespace:
        _refuse_other_syntax(text, spelling)
    steps: list[Step] = []
    done = 0
    for alternatives in (_WHOLE_ITEM if spelling.has_items else _ALTERNATIVES).finditer(text):
        steps += words_in_a_row(text[done : alternatives.start()], spelling)
        steps.append(Step(_one_of(text, alternatives, spelling)))
        done = alternatives.end()
    steps += words_in_a_row(text[done:], spelling)
    if not steps:
        raise CoocError(f"A query needs a word, and {text!r} holds none. Punctuation takes no position.")
    return tuple(steps)


def words_in_a_row(entry: str, spelling: Spelling) -> Query:
    """Returns a step for each word, which may have wildcards."""
    return tuple(Step(_condition_for(word, spelling)) for word in _words_with_wildcards(entry, spelling))


def _refuse_other_syntax(text: str, spelling: Spelling) -> None:
    if found := _REGULAR_EXPRESSION.search(text):
        advice = 'Use a wildcard, as in free*, or CQL, as in "free.*" []{0,3} "speech".'
        raise QueryError(text, found.start(), "plain words take no regular expression", advice)
    if not spelling.phrases and (found := _TAG_AFTER_WORD.search(text)):
        advice = 'Write [word="war" & tag="NN"] for a tag, or all of a word in small letters.'
        raise QueryError(text, found.start(), "plain words take no tag", advice)
    for stretch in re.finditer(r"\S+", text):
        within_words = "".join(_words_with_wildcards(stretch[0], spelling))
        for pattern, advice in _OPERATORS:
            if (found := re.search(pattern, stretch[0])) and found[0] not in within_words:
                problem = f"{found[0]} is no operator here, and a sign takes no position in the text"
                raise QueryError(text, stretch.start() + found.start(), problem, advice)


def _one_of(text: str, alternatives: re.Match[str], spelling: Spelling) -> Condition:
    conditions = []
    at = alternatives.start()
    for alternative in alternatives[0].split("|"):
        steps = words_in_a_row(alternative, spelling)
        if len(steps) != 1:
            problem = f"{alternative.strip()!r} is {len(steps)} words" if steps else "a word is missing"
            raise QueryError(text, at, problem, "Put one word on either side of |, as in go|went.")
        conditions.append(steps[0].condition)
        at += len(alternative) + 1
    _refuse_choice_of_phrases(text, alternatives)
    return AnyOf(tuple(conditions))


def _refuse_choice_of_phrases(text: str, alternatives: re.Match[str]) -> None:
    """Refuses `cold war|civil war`, which shows by its repeated word that whole phrases were meant."""
    before, after = text[: alternatives.start()].split(), text[alternatives.end() :].split()
    words = [word.strip() for word in alternatives[0].split("|")]
    is_only_choice = text.count("|") == 1
    if is_only_choice and before and after and (words[0] == after[-1] or words[1] == before[0]):
        advice = "Write it as in cold|civil war, or ask for each phrase by itself."
        raise QueryError(text, text.index("|", alternatives.start()), "| chooses between single words", advice)


def _condition_for(word: str, spelling: Spelling) -> Condition:
    if not word.strip("*"):
        return ANY_TOKEN
    if not has_wildcards(word) and spelling.loses_clitic(word):
        return Test("form", frozenset([word]))  # under its lemma, `can't` would find `can`
    if spelling.has_tags:
        return Test("word", pattern=f"{pattern_of(word)}(/[^/]*)?")
    return Test("word", pattern=pattern_of(word)) if has_wildcards(word) else Test("word", frozenset([word]))


def _words_with_wildcards(entry: str, spelling: Spelling) -> list[str]:
    """Cuts an entry into words. Letters stand in for its wildcards meanwhile, which would else be punctuation."""
    hidden = spelling.cleaned(entry.translate(_HIDE_WILDCARDS) if has_wildcards(entry) else entry)
    words: list[str] = []
    previous_end = None
    for word, start, end in replace(spelling, lemma_language=None).places(hidden):
        word = word.translate(_RESTORE_WILDCARDS)
        touches_wildcard = start == previous_end and (word[0] in _WILDCARDS or words[-1][-1] in _WILDCARDS)
        if touches_wildcard and spelling.has_word_boundaries:  # the change of script has cut it from Chinese or Thai
            words[-1] += word
        else:
            words.append(word)
        previous_end = end
    return spelling.with_phrases_joined([_as_sought(word, spelling) for word in words])


def _as_sought(word: str, spelling: Spelling) -> str:
    if has_wildcards(word) or spelling.loses_clitic(word):
        return word
    return spelling.lemmas([word])[0]
