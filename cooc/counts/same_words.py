"""Two counts are merged or compared only if the same text would have given both the same words."""

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.text.languages import WITH_DOTLESS_I
from cooc.text.terms import LETTER_RULES


def require_same_words(one: StoredCounts, other: StoredCounts) -> None:
    both = f"{one.folder} and {other.folder}"
    older, newer = sorted((one, other), key=lambda counts: counts.token_rules)
    if older.settings.tokenizer == newer.settings.tokenizer and older.token_rules != newer.token_rules:
        raise CoocError(
            f"{older.folder} was counted under older token rules than {newer.folder}, so their words do not match. "
            "Count its text again."
        )
    if (older.settings.tokenizer, newer.settings.tokenizer) == ("letters", "unicode"):
        if older.token_rules < LETTER_RULES:
            raise CoocError(
                f"{older.folder} was counted under older token rules than {newer.folder}. Count its text again."
            )
        raise CoocError(
            f"{older.folder} and {newer.folder} differ in `tokenizer`: letters and unicode. Count the text of "
            f"{older.folder} again with `tokenizer='unicode'`, or count {newer.folder} with `tokenizer='letters'`."
        )
    languages = [counts.settings.language or "none" for counts in (one, other)]
    if one.settings.turkish != other.settings.turkish and not set(languages).isdisjoint(WITH_DOTLESS_I):
        raise CoocError(
            f"{both} differ in `language`: {languages[0]} and {languages[1]}, and so in how I is lowered. "
            "Count them alike."
        )
    for name in ("tokenizer", "keep_case", "turkish", "lemma", "tags"):
        values = getattr(one.settings, name), getattr(other.settings, name)
        if values[0] != values[1]:
            raise CoocError(f"{both} differ in `{name}`: {values[0]} and {values[1]}. Count them alike.")
    if one.spelling.lemma_language != other.spelling.lemma_language:
        raise CoocError(f"{both} differ in `language`, and so in their lemmas. Count them alike.")
    releases = [counts.manifest.get("libraries", {}).get("simplemma") for counts in (one, other)]
    if releases[0] != releases[1]:
        raise CoocError(
            f"{both} have their lemmas from simplemma {releases[0]} and {releases[1]}. Count both with one release."
        )
