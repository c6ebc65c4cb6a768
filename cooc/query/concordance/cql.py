"""The part of the Corpus Query Language that people use, as in `[lemma="go" & tag!="NOUN"] []{0,3} "home"`."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

import pyarrow as pa
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from cooc.query.concordance.steps import (
    ANY_TOKEN,
    IGNORING_CASE,
    AllOf,
    AnyOf,
    Condition,
    Not,
    Query,
    QueryError,
    Step,
    Test,
    column_of_forms,
)
from cooc.text.normal_form import with_plain_apostrophes
from cooc.text.terms import Spelling

_GRAMMAR = r"""
    query: step+ ";"?
    step: token REPETITION?
    token: STRING | "[" any_of? "]"
    any_of: all_of ("|" all_of)*
    all_of: _operand ("&" _operand)*
    _operand: comparison | negation | "(" any_of ")"
    negation: "!" _operand
    comparison: ATTRIBUTE SIGN STRING

    ATTRIBUTE: /[A-Za-z_]\w*/
    SIGN: "=" | "!="
    STRING: /"(\\.|[^"\\])*"/ | /'(\\.|[^'\\])*'/
    REPETITION: "?" | /\{\s*\d{1,6}\s*\}/ | /\{\s*\d{0,6}\s*,\s*\d{1,6}\s*\}/
    %ignore /\s+/
"""
_ATTRIBUTES = ("word", "lemma", "tag")
# The rest of CQL: how each part starts, its name, and what to do instead.
_NOT_OFFERED = (
    (r"[*+]|\{\s*\d+\s*,\s*\}", "unlimited repetition", "Give a limit, as in []{0,5}."),
    (r"<", "a structure such as <s>", "Choose documents with `where`."),
    (r"(?i)!?\s*(within|containing)\b", "within or containing", "Choose documents with `where`."),
    (r"(?i)\(?\s*(meet|union)\b", "meet or union", "Use `near`, or a gap such as []{0,5}."),
    (r"%", "a flag such as %c", "Case is ignored unless it was counted."),
    (r"::|&\s*\w+\.", "a global constraint", "Choose documents with `where`."),
    (r"@|\w+\s*:", "a label or a target", "Drop it."),
    (r"[=~<>]+", "that comparison", "Use = or !=."),
)
_NOT_OFFERED_BETWEEN_TOKENS = (
    (r"\(", "a group of tokens", "Drop the parentheses. ? and {m,n} go after one token."),
    (r"\|", "a choice between sequences", 'For a choice of words, write "go|went".'),
)
_EXPECTED = {
    "RSQB": "]",
    "RPAR": ")",
    "SIGN": "= or !=",
    "ATTRIBUTE": "word, lemma or tag",
    "STRING": "a word in quotes",
}
_EXAMPLE = 'A query looks like "freedom" "of" [] or [word="free.*" & tag="NOUN"].'
_SPECIAL = re.compile(r"\\\w|[.^$*+?()\[\]{}|]")
_FINAL_STOP = re.compile(r"\\\.\)?($|\|)")
_ESCAPED_SIGN = re.compile(r"\\(\W)")
_CLASS_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]")
# To Arrow's engine, \w and \d are ASCII only.
_IN_ANY_SCRIPT = {r"\w": r"\pL\pM\pN_", r"\d": r"\p{Nd}"}


def parse_cql(text: str, spelling: Spelling) -> Query:
    if '"' not in text:  # a word processor has curled the quotes
        text = re.sub("[“”„]", '"', text)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise _mistake(text, error) from None
    return _Translation(text, spelling).query(tree)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="query", parser="lalr")


def _mistake(text: str, error: UnexpectedInput) -> QueryError:
    is_at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    at = len(text) if is_at_end else error.pos_in_stream or 0
    expected = error.interactive_parser.accepts()
    is_between_tokens = "LSQB" in expected
    for pattern, name, advice in _NOT_OFFERED + (_NOT_OFFERED_BETWEEN_TOKENS if is_between_tokens else ()):
        if re.match(pattern, text[at:]):
            return QueryError(text, at, f"cooc's CQL does not have {name}", advice)
    if text[at : at + 1] in ('"', "'") and "STRING" in expected:
        return QueryError(text, at, "this quote is not closed", "Close it.")
    if is_between_tokens:
        return QueryError(text, at, "a word in quotes, or [, has to come here", _EXAMPLE)
    wanted = " or ".join(spelled for name, spelled in _EXPECTED.items() if name in expected)
    return QueryError(text, at, f"{wanted} has to come here", _EXAMPLE)


class _Translation:
    """Turns the parser's tree into steps."""

    def __init__(self, text: str, spelling: Spelling) -> None:
        self._text, self._spelling = text, spelling

    def query(self, tree: Tree) -> Query:
        steps = tuple(self._step(*step.children) for step in tree.children)
        if self._spelling.phrases:
            self._refuse_joined_phrases(tree, steps)
        return steps

    def _refuse_joined_phrases(self, tree: Tree, steps: Query) -> None:
        """Refuses the words of a listed phrase one by one, since the text has them as one token."""
        words: list[str] = []
        for branch, (condition, _, most) in zip(tree.children, steps, strict=True):
            if not (isinstance(condition, Test) and condition.values and most == 1):
                words = []
                continue
            words += condition.values
            if len(self._spelling.with_phrases_joined(self._spelling.lemmas(words))) < len(words):
                string = next(branch.scan_values(lambda token: isinstance(token, Token)))
                advice = 'Join its words, as in "health_care", or write plain words without quotes.'
                raise self._error(string, "this ends a phrase that was counted as one token", advice)

    def _step(self, token: Tree, repetition: Token | None = None) -> Step:
        condition: Condition = ANY_TOKEN
        for inner in token.children:
            condition = self._test("word", inner) if isinstance(inner, Token) else self._condition(inner)
        if repetition is None:
            return Step(condition)
        if repetition == "?":
            return Step(condition, 0, 1)
        limits = [int(number.strip() or 0) for number in repetition.strip("{}").split(",")]
        if limits[0] > limits[-1] or limits[-1] == 0:
            raise self._error(repetition, f"nothing can repeat {repetition} times", "Write it as in {0,3}.")
        return Step(condition, limits[0], limits[-1])

    def _condition(self, tree: Tree) -> Condition:
        if tree.data == "comparison":
            attribute, sign, string = (child for child in tree.children if isinstance(child, Token))
            if attribute not in _ATTRIBUTES:
                raise self._error(attribute, f"cooc's CQL has no attribute {attribute}", "Use word, lemma or tag.")
            test = self._test(str(attribute), string)
            return test if sign == "=" else Not(test)
        conditions = tuple(map(self._condition, tree.children))
        if tree.data == "negation":
            return Not(conditions[0])
        if len(conditions) == 1:
            return conditions[0]
        return AllOf(conditions) if tree.data == "all_of" else AnyOf(conditions)

    def _test(self, attribute: str, string: Token) -> Test:
        spelling = self._spelling
        column = column_of_forms(spelling) if attribute == "word" else attribute
        pattern = string[1:-1]
        if attribute != "tag" and not _SPECIAL.search(_ESCAPED_SIGN.sub("", pattern)):
            return Test(column, frozenset([self._word_of(string, _ESCAPED_SIGN.sub(r"\1", pattern))]))

        if " " in _CLASS_OR_SET.sub("", pattern) and not spelling.has_items:
            raise self._error(string, "a pattern matches one word, and this has a space", _EXAMPLE)
        if attribute != "tag":
            self._refuse_signs_between_words(string, pattern)
            if not spelling.keep_case:  # the engine's own folding of case knows nothing of Turkish
                pattern = (pattern.replace("I", "ı") if spelling.has_dotless_i else pattern).replace("İ", "i")
        pattern = _CLASS_OR_SET.sub(_in_any_script, unicodedata.normalize("NFC", pattern))
        if spelling.has_plain_apostrophes:
            pattern = with_plain_apostrophes(pattern)
        self._require_valid(string, pattern)
        if attribute == "tag" or not spelling.keep_case:
            pattern = IGNORING_CASE + pattern
        return Test(column, pattern=pattern)

    def _refuse_signs_between_words(self, string: Token, pattern: str) -> None:
        if self._spelling.on_whitespace or "http" in pattern:
            return
        if "-" in _CLASS_OR_SET.sub("", pattern.replace("\\-", "-")):
            raise self._error(string, "a hyphen parts two words", 'Give each its own token, as in "self" [].')
        if _FINAL_STOP.search(pattern):
            raise self._error(string, "a last full stop is no part of its word", "Leave it out.")

    def _word_of(self, string: Token, written: str) -> str:
        """Returns a word as the tokens are spelled. It refuses one that no token could be."""
        spelling = replace(self._spelling, lemma_language=None, has_tags=False)
        words = spelling.words(written)
        if not words:
            raise self._error(string, f"{string} is no word", "Punctuation takes no position, so leave it out.")
        if len(words) == 1:  # a given token keeps its signs, as 's does
            return words[0] if spelling.on_whitespace else spelling.whole_term(written)
        if written.isascii() or " " in written:
            in_quotes = " ".join(f'"{word}"' for word in words)
            raise self._error(string, f"{string} is {len(words)} words", f"Write {in_quotes}.")
        return spelling.word(written)  # ICU may cut a Thai word that stands alone otherwise than in its sentence

    def _require_valid(self, string: Token, pattern: str) -> None:
        import pyarrow.compute as pc  # deferred: plain words do without it

        try:
            pc.match_substring_regex(pa.nulls(1, pa.string()), pattern)
        except pa.ArrowInvalid as error:
            reason = str(error).removeprefix("Invalid regular expression: ")
            advice = r"Any ending is .*, and a sign that stands for itself needs a \ before it."
            raise self._error(string, f"this is no regular expression ({reason})", advice) from None

    def _error(self, token: Token, problem: str, advice: str) -> QueryError:
        return QueryError(self._text, token.start_pos or 0, problem, advice)


def _in_any_script(found: re.Match[str]) -> str:
    """Spells out the classes of word characters and of digits, where they stand alone or in a set."""
    text = found[0]
    if text.startswith("["):
        return re.sub(r"\\.", lambda escape: _IN_ANY_SCRIPT.get(escape[0], escape[0]), text)
    if characters := _IN_ANY_SCRIPT.get(text.lower()):
        return f"[{characters}]" if text.islower() else f"[^{characters}]"
    return text
