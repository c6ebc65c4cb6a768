"""What the templates can use besides their page: constants, and how numbers and text are written."""

import math
import unicodedata
from urllib.parse import quote_plus

from jinja2 import Environment
from markupsafe import Markup, escape

from cooc import __version__
from cooc.counts.choice import DEFAULT_MIN_PAIR_COUNT, default_measure
from cooc.explorer import controls, drawings, excerpts
from cooc.explorer.fields import worded
from cooc.explorer.site import Site
from cooc.measures.catalog import MEASURES
from cooc.measures.meanings import KEYNESS_MEANINGS, MEANINGS
from cooc.query.answer import plural
from cooc.query.settings import KEYNESS
from cooc.text.output import printable


def equip(templates: Environment, site: Site) -> None:
    def with_links(text: str, address: str) -> Markup:
        """Links each word to the address followed by that word. A template's loop is too slow for so many."""
        start = f'<a tabindex="-1" href="{escape(address)}&amp;word='
        pieces = [
            f'{start}{quote_plus(word)}">{escape(piece)}</a>' if word else escape(piece)
            for piece, word in site.with_words(printable(text))
        ]
        return Markup("".join(pieces))

    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters |= {
        "number": _number,
        "plural": plural,
        "text": printable,
        "direction": _direction,
        "own_words": controls.in_own_words,
        "worded": worded,
        "with_links": with_links,
    }
    templates.globals |= {
        "site": site,
        "version": __version__,
        "draw": drawings,
        "excerpts": excerpts,
        "labels": controls.CONTROLS | controls.SIDES,
        "names_of_ends": controls.names_of_ends,
        "catalog": MEASURES,
        "meanings": MEANINGS,
        "keyness": KEYNESS,
        "keyness_meanings": KEYNESS_MEANINGS,
        "usual_measure": default_measure(site.counts),
        "usual_minimum": DEFAULT_MIN_PAIR_COUNT,
    }


def _number(value: float | None) -> str:
    if value is None:
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if isinstance(value, int):
        text = f"{value:,}"
    elif 0 < abs(value) < 0.005:
        text = f"{value:.1e}"
    else:
        text = f"{value:,.2f}"
    return text.replace("-", "−")


def _direction(text: str) -> str:
    return "rtl" if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text) else "ltr"
