"""Topics whose coherence people have rated."""

import re

from cooc.errors import CoocError, Notify
from cooc.lists.benchmarks.items import TOPIC_JOINT, Item
from cooc.lists.sheet import number_in, read_sheet
from cooc.lists.topics import topic_rows
from cooc.store.location import Location
from cooc.text.terms import Spelling

_TOP_WORDS = 10
_SUBSET_COLUMNS = ("domain", "corpus", "dataset", "source")


def read_rated_topics(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """The first ten words count. Of ratings for several lengths, `top-10` is taken; else the last column."""
    sheet = read_sheet(file, notify).without_title(notify)
    header, rows = topic_rows(sheet)
    names = [re.sub(r"[\W_]", "", name.lower()) for name in header]
    if not names or not rows:
        raise CoocError(f"{file} needs a header, with a column 'topic' for the words and a last one for their rating.")
    rating = next(
        (names.index(name) for name in (f"top{_TOP_WORDS}", "rating", "score") if name in names), len(names) - 1
    )
    subset = next((names.index(name) for name in _SUBSET_COLUMNS if name in names), None)
    items = []
    for number, (row, words) in enumerate(rows):
        if (gold := number_in(row.cell(rating))) is None:
            raise sheet.error(row, f"the rating in the column {header[rating]!r} is no number")
        terms = TOPIC_JOINT.join(map(spelling.whole_term, words[:_TOP_WORDS]))
        label = "" if subset is None else row.cell(subset)
        items.append(Item(number, terms, "", gold, label, " ".join(words[:_TOP_WORDS]), ""))
    return items
