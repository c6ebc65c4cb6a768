"""The sentence above the lines, which says how many hits there are and which of them are shown."""

from cooc.query.answer import describe_window, plural
from cooc.query.concordance.meetings import AtDistance, AtSpan, InBasket, Nearness
from cooc.query.concordance.search import Found, Search
from cooc.query.concordance.settings import ConcordanceSettings


def headline_of(search: Search, found: Found, is_complete: bool) -> str:
    settings = search.settings
    sought = str(settings.query) if settings.word is None else repr(settings.word)
    if settings.match:
        sought += f" as {settings.match!r}"
    if search.near:
        sought += f" with {settings.near!r} {_described(search.near[1])}"
    if settings.where:
        sought += f", in {' and '.join(settings.where)}"
    if not found.hits:
        return f"No line has {sought}."
    if not is_complete:
        return (
            f"{_extent(settings, found, is_complete).capitalize()} with {sought}. The search stopped there; "
            "`query` or `sample` reads the whole corpus, and counts the hits."
        )
    headline = f"{plural(found.hits, 'hit')} of {sought}, in {plural(found.documents, 'document')}"
    if found.cooccurrences > found.hits:
        headline += f", which make {found.cooccurrences:,} co-occurrences"
    return f"{headline}: {_extent(settings, found, is_complete)}."


def _extent(settings: ConcordanceSettings, found: Found, is_complete: bool) -> str:
    """Says which of the lines these are."""
    shown = len(found.lines)
    total = min(found.hits, settings.sample or found.hits)
    sample = f"a random sample of {total:,}" if total < found.hits else None
    if shown == total and is_complete:
        extent = sample or "all their lines"
    else:
        if not shown:
            extent = "no line is left on this page"
        elif settings.skip:
            extent = f"lines {settings.skip + 1:,} to {settings.skip + shown:,}"
        else:
            extent = f"the first {plural(shown, 'line')}"
        if sample:
            extent += f" of {sample}"
    if settings.sort in ("left", "right"):
        return f"{extent}, sorted by the words to the {settings.sort}"
    return f"{extent}, sorted by {settings.sort}" if settings.sort else extent


def _described(nearness: Nearness) -> str:
    if isinstance(nearness, InBasket):
        return "in one basket"
    if isinstance(nearness, AtSpan):
        return f"at span {nearness.span}"
    if isinstance(nearness, AtDistance):
        place = f"just {describe_window(max(0, -nearness.distance), max(0, nearness.distance))}"
    else:
        place = f"within {describe_window(nearness.left, nearness.right)}"
    return f"{place} in one sentence" if nearness.within_sentences else place
