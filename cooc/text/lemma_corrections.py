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
        aids goddess indies jeans jun mars wales
    """,
    "ca": "d:de l:el",
    "de": "alter dienst ebene eltern habe:haben us",
    "es": "fuimos:ser fuiste:ser fuéramos:ser parís",
    "fr": """
        a:avoir c:ce d:de j:je jusqu:jusque l:le lorsqu:lorsque m:me n:ne puisqu:puisque qu:que s:se t:te
        elles:elle ils:il je me paris se te tu
    """,
    "it": "i:il è:essere é:essere",
    "nl": "t:het",
    "pt": """
        a:o é:ser dele deles:dele fora formos:ser fui:ser fôramos:ser pela:pelo pelas:pelo pelo suas:seu uma:um umas:um
    """,
    "ru": "больше тем:тот",
    "sv": "skulle:ska ska",
    "tr": "ise",
}

# These are also forms of a German noun, but their other reading, mostly a verb, is too common to be given up.
GERMAN_VERB_FORMS = frozenset(
    """
    arbeiten bestand betrug billigen binden bitten bleibe bleiben blicken bot brauche danke dauern decken denke
    drehen drucken drücken einzeln enden esse fallen feiern fliehen fließen floh folgen fragen fällen gaben galt
    gefahren gehören gelte gestalten gewann gewesen gewinnen gliedern greifen gründen grüßen hab half halten hast
    hat heben heiraten hängen hölzern interessiert kehren klagen klingen kriegen kämpfen lagen landen las lehnen
    lehren leiten lese liege liegen loben log lügen mach mache melden messen mieten muss muß neigen nähern packen
    pflegen planen raten reden reisen rufen ruhen rutschen rät sage sagen sang schaffe schaffen schauen scheiden
    scheine scheinen schenken schied schienen schlafe schlief schloss schloß schlucken schneiden schoss schreibe
    schrieb schwamm schwächen schätzen schützen seiden senken sieben siegen silbern sitzen soll sorgen speichern
    spenden spielen sprachen spreche sprechen steigen steigern stellen stieg stiegen stimmen streben streichen
    streiten stärken stören stürzen suchen sucht taufen teilen testen trage tragen trank tritt trug träumen wachsen
    wandeln waren warte warten wechseln wehren weinen weiss weiß wenden wiegen wies wiesen will winken wolle wollen
    wuchs wünschen würde zahlen ziehe zielen zogen zweifeln zwingen
    """.split()  # noqa: SIM905
)


def corrections_for(language: str) -> dict[str, str]:
    entries = (entry.partition(":") for entry in _ENTRIES.get(language, "").split())
    return {word: lemma or word for word, _, lemma in entries}
