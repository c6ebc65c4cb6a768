"""Benchmarks whose rows are two entries and a number: word similarity, sentence similarity, association norms."""

from collections.abc import Iterator

import numpy as np

from cooc.errors import Notify
from cooc.lists.benchmarks.items import DISTRACTOR, Item
from cooc.lists.columns import is_pair_header, pair_columns, scores_of
from cooc.lists.entries import pair_terms
from cooc.lists.sheet import read_sheet
from cooc.lists.table import table_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

# The 30 of Li et al.'s 65 pairs that most papers report, and the two calibration pairs of STSS-131.
_LI_30 = (*range(1, 42, 4), *range(47, 66))
_STSS_CALIBRATION = (99, 129)


def read_rated(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Returns an item for each row, numbered as the file numbers its rows, or else by position."""
    table = table_of(read_sheet(file, notify), is_pair_header, notify)
    x, y = pair_columns(table)
    terms = pair_terms(table, x, y, spelling, file, notify)
    scores = scores_of(table, after=max(x, y))
    items = []
    for at, row in enumerate(table.rows):
        is_numbered = x > 0 and row.cells[0].isdecimal() and len(row.cells[0]) < 10
        number = int(row.cells[0]) if is_numbered else at + 1
        x_term, y_term = terms[at]
        items.append(Item(number, x_term, y_term, scores[at], label="", x_text=row.cells[x], y_text=row.cells[y]))
    return items


def read_sentences(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Returns the rated pairs of sentences, without those that STSS-131 has only for calibration."""
    items = read_rated(file, spelling, notify)
    is_stss = any(item.group == 99 and item.x_text.lower().startswith("midday is 12") for item in items)
    if is_stss:
        return [item for item in items if item.group not in _STSS_CALIBRATION]
    return items


def usual_thirty(items: list[Item]) -> list[Item] | None:
    """Returns the 30 items that most papers report, if these are Li et al.'s 65."""
    is_li = len(items) == 65 and items[0].x_text.lower().startswith("cord is strong")
    return [items[number - 1] for number in _LI_30] if is_li else None


def with_distractors(items: list[Item], seed: int) -> Iterator[Item]:
    """Yields each cue's responses, and as many random responses of other cues, all under the cue's number."""
    pool = sorted({item.y for item in items} - {""})
    by_cue: dict[str, list[Item]] = {}
    for item in items:
        by_cue.setdefault(item.x_text, []).append(item)
    generator = np.random.default_rng(seed)
    for number, (cue_text, responses) in enumerate(sorted(by_cue.items())):
        cue = responses[0].x
        own = {cue, *(item.y for item in responses)}
        drawn = generator.choice(len(pool), min(len(pool), len(responses) + len(own)), replace=False)
        distractors = [pool[index] for index in drawn if pool[index] not in own][: len(responses)]
        yield from (item._replace(group=number) for item in responses)
        yield from (Item(number, cue, word, 0.0, DISTRACTOR, cue_text, word) for word in distractors)
