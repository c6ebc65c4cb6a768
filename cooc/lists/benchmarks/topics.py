"""Topics whose coherence people have rated."""

from collections.abc import Sequence

from cooc.errors import CoocError, Notify
from cooc.lists.benchmarks.items import TOPIC_JOINT, Item
from cooc.lists.decoding import read_lines
from cooc.lists.sheet import number_in, parse_sheet
from cooc.lists.topics.tables import topic_rows
from cooc.store.location import Location
from cooc.text.terms import Spelling

_TOP_WORDS = 10
_RATING_COLUMNS = (f"top{_TOP_WORDS}", "rating", "score")
_SUBSET_COLUMNS = ("domain", "corpus", "dataset", "source")


def read_rated_topics(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Returns each topic's first ten words, with the rating in the column `top-10`, `rating`, `score` or the last."""
    sheet = parse_sheet(str(file), read_lines(file, notify)).without_title(notify)
    header, rows = topic_rows(sheet)
    if header is None or not rows:
        raise CoocError(f"{file} needs a header, with a column 'topic' for the words and a last one for their rating.")
    rating_column = _column_named(_RATING_COLUMNS, header.names)
    if rating_column is None:
        rating_column = len(header.cells) - 1
    subset_column = _column_named(_SUBSET_COLUMNS, header.names)
    items = []
    for number, (row, words) in enumerate(rows):
        gold = number_in(row.cell(rating_column))
        if gold is None:
            raise sheet.error(row, f"the rating in the column {header.cells[rating_column]!r} is no number")
        top_words = words[:_TOP_WORDS]
        terms = TOPIC_JOINT.join(map(spelling.whole_term, top_words))
        subset = "" if subset_column is None else row.cell(subset_column)
        items.append(Item(number, x=terms, y="", gold=gold, label=subset, x_text=" ".join(top_words), y_text=""))
    return items


def _column_named(wanted: Sequence[str], names: list[str]) -> int | None:
    """Returns the column of the first wanted name that the header has."""
    for name in wanted:
        if name in names:
            return names.index(name)
    return None
