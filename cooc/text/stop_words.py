"""Each language's function words. These are Snowball's stop lists, which Whoosh carries, with their faults mended."""

from cooc.errors import CoocError

# These are content words, or are spelt like common ones.
_CONTENT_WORDS = {
    "de": "machen weg",
    "en": "don s t",
    "es": "estado estados sentid sentida sentidas sentido sentidos siente sintiendo",
    "fr": "avions sommes été étée étées étés",
    "hu": "cikk cikkek cikkeket jobban jó jól keressünk nagy nagyobb teljes utolsó új újabb",
    "it": "faccia facciate",
    "no": "kom",
    "ru": "два лучше три хорошо",
}
_MISSING = {
    "de": "ab beim dass ihrerseits seit sowie wann warum wer worden wurde wurden",
    "en": """
        across along also although among amongst another around behind beside besides beyond cannot could despite
        either else every however may might must neither none onto ought per shall since though throughout thus
        toward towards unless unto upon us via whereas whether whose within without would yet
        aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't shan't shouldn't wasn't weren't
        won't wouldn't he'd he'll he's here's how's i'd i'll i'm i've it'll it's she'd she'll she's that's
        there's they'd they'll they're they've we'd we'll we're we've what's when's where's who's why's you'd you'll
        you're you've 'd 'll 'm 're 's 've n't
    """,
    "es": "aquel aquella aquellas aquellos aunque cada cuál cuándo cómo dónde hacia pues según ser si sido tras",
    "fr": """
        a avoir car ceci cela celle celles celui cet cette ceux chez comme donc dont elles entre être ils jusqu les
        leurs lorsqu lorsque ni où puisqu puisque quand quel quelle quelles quels quoi quoiqu sans si sous vers ça
    """,
    "it": "anch avere coll com cos d dov essere fra gl m n quand quell quest s senz senza t tutt v",
    "nl": "wij jij jullie onze werden welke",
    "pt": "é ser sobre ter umas uns",
    "ru": """
        её ещё это эта однако также который которая которое которые которого которой которому которую которым
        которыми котором которых которою
        свой своя своё свое свои своего своей своему своим своими своём своем своих своею
    """,
    "tr": """
        ben bir sen onlar ancak değil göre kadar mi olarak önce sonra
        kendi kendisi kendine kendini kendisine kendisini kendileri
    """,
}
_HUNGARIAN_AS_LATIN_1 = str.maketrans("õû", "őű")
_LISTED_AS = {"nb": "no", "nn": "no"}
CODES_BY_NAME = {
    "danish": "da", "dutch": "nl", "english": "en", "finnish": "fi", "french": "fr", "german": "de", "hungarian": "hu",
    "italian": "it", "norwegian": "no", "portuguese": "pt", "russian": "ru", "spanish": "es", "swedish": "sv",
    "turkish": "tr",
}  # fmt: skip


def has_stop_words(language: str) -> bool:
    return _LISTED_AS.get(language, language) in CODES_BY_NAME.values()


def stop_words_of(language: str) -> set[str]:
    """Returns the built-in list of a language, or refuses one that has none."""
    from whoosh.lang.stopwords import stoplists

    code = _LISTED_AS.get(language, language)
    if code not in stoplists:
        listed = ", ".join(sorted([*stoplists, *_LISTED_AS]))
        raise CoocError(
            f"`stop_words` has no list for the language {language!r}, only for {listed}. "
            f"Give a file with a word on each line, as ./{language} if that is its name."
        )
    words = set(stoplists[code])
    if code == "hu":
        words = {word.translate(_HUNGARIAN_AS_LATIN_1) for word in words}
    return words.difference(_CONTENT_WORDS.get(code, "").split()).union(_MISSING.get(code, "").split())
