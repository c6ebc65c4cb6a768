"""The languages that can be named, and which of them have a casing or a dictionary of their own."""

from cooc.errors import CoocError

_ISO_639_1 = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en eo
    es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka
    kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng
    nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su
    sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
# Listed here, so that counts can be opened without importing simplemma.
_UNDER_OWN_CODE = """
    ar bg ca cs cy da de el en eo es et fa fi fr ga gd gl gv he hi hu hy id is it ka la lb lt lv mk ml ms nb nl nn pl
    pt ro ru se sk sl sq sv sw tl tr uk
"""

LANGUAGES = frozenset(_ISO_639_1.split())
WITH_DOTLESS_I = ("az", "tr")
# simplemma's name for the dictionary of each language that has one.
DICTIONARIES = {code: code for code in _UNDER_OWN_CODE.split()} | {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb"}


def checked_language(code: str) -> str:
    if code.lower() not in LANGUAGES:
        raise CoocError(f"`language` takes a two-letter code of ISO 639-1, such as en or de, and {code!r} is none.")
    return code.lower()


def require_dictionary(language: str) -> None:
    if language not in DICTIONARIES:
        raise CoocError(
            f"There is no dictionary of lemmas for `language='{language}'`. Drop `lemma`, or count a tagger's output. "
            f"These have one: {', '.join(sorted(DICTIONARIES))}."
        )
