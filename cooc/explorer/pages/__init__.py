"""The explorer's pages. They ask the query layer, with the settings in the address, and work nothing out."""

from cooc.explorer.address import Address
from cooc.explorer.pages.frequencies import FrequenciesPage
from cooc.explorer.pages.front import FrontPage
from cooc.explorer.pages.keywords import KeywordsPage
from cooc.explorer.pages.lines import LinesPage
from cooc.explorer.pages.page import Page
from cooc.explorer.pages.pair import PairPage
from cooc.explorer.pages.word import WordPage
from cooc.explorer.site import Site
from cooc.query.words import needs_the_text


def page_for(site: Site, address: Address) -> Page:
    view = address.text("view")
    if view == "keywords":
        return KeywordsPage(site, address)
    if view == "frequencies":
        return FrequenciesPage(site, address)
    if "word" not in address:
        return FrontPage(site, address)
    if view == "lines":
        return LinesPage(site, address)
    if "with" not in address:
        return WordPage(site, address)
    if any(needs_the_text(site.counts, address.text(name)) for name in ("word", "with")):
        return LinesPage(site, address)  # a pair with a phrase has lines, but no stored counts
    return PairPage(site, address)
