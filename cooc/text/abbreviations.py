"""Abbreviations whose full stop does not end a sentence, by what may follow them."""

BEFORE_CAPITAL = 1
BEFORE_DIGIT = 2
BEFORE_OTHER = 4

_TITLES = """
    mr mrs ms messrs dr prof st mt ft rev fr gen col lt capt maj sgt adm cmdr gov sen rep hon pres
    vs cf viz approx ph mme mlle sra bzw vgl ул им св проф см डॉ प्रो doç
"""
# These often stand last in a sentence, which a capital then shows.
_CLOSING = """
    etc inc ltd co corp bros jr sr al dept univ ave blvd esp incl eds usw ggf evtl
    г гг вв др тыс млн млрд руб vb
"""
# Most of these are ordinary words as well.
_NUMBERING = """
    no nos nr vol vols pp p fig figs ch sec art op ed est ca c b d r
    jan feb mar apr jun jul aug sep sept oct nov dec стр
"""

ABBREVIATIONS: dict[str, int] = {
    **dict.fromkeys(_NUMBERING.split(), BEFORE_DIGIT),
    **dict.fromkeys(_CLOSING.split(), BEFORE_DIGIT | BEFORE_OTHER),
    **dict.fromkeys(_TITLES.split(), BEFORE_CAPITAL | BEFORE_DIGIT | BEFORE_OTHER),
    "v": BEFORE_CAPITAL,
}
