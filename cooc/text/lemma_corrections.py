"""Common words for which simplemma has an obsolete spelling, a rare homograph or an abbreviation's expansion."""

# Each entry is `word:lemma`, or a word that is its own lemma.
_ENTRIES = {
    "en": """
        annexed:annex assailed:assail cancelled:cancel couldn't:can can't:can cannot:can crafted:craft
        deposited:deposit determining:determine developed:develop fixed:fix fixing:fix gone:go growing:grow
        guarded:guard guarding:guard interned:intern labelled:label mixed:mix mixing:mix modelled:model playing:play
        preferred:prefer preferring:prefer proclaiming:proclaim signalling:signal singing:sing swearing:swear
        swore:swear thinking:think travelling:travel unfolded:unfold unfolding:unfold winged:wing worse:bad
        ai bacterium capita cf cm cola elder gemini graffiti greed inning jpg jr km m ml na neighborhood opera outlay
        pending reed rugged sox span tangier unbroken underlying united unpaid unseen unsold us ve vs
        meaning meeting painting proceeding ranking recording
    """,
    "de": "habe:haben us",
    "fr": "c:ce j:je jusqu:jusque l:le lorsqu:lorsque m:me n:ne puisqu:puisque qu:que s:se t:te",
    "pt": "dele pelas:pelo suas:seu uma:um",
    "sv": "skulle:ska ska",
}


def corrections_for(language: str) -> dict[str, str]:
    entries = (entry.partition(":") for entry in _ENTRIES.get(language, "").split())
    return {word: lemma or word for word, _, lemma in entries}
