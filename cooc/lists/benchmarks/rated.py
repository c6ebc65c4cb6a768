"""Benchmarks whose rows are two entries and a number: word similarity, sentence similarity, association norms."""

from collections.abc import Iterator

import numpy as np

from cooc.errors import Notify
from cooc.lists.benchmarks.items import DISTRACTOR, Item
from cooc.lists.sheet import read_sheet
from cooc.lists.table import is_pair_header, pair_columns, scores_of, table_of, terms_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

# The 30 of Li et al.'s 65 pairs that most papers report, and the two calibration pairs of STSS-131.
_LI_30 = (*range(1, 42, 4), *range(47, 66))
_STSS_CALIBRATION = (99, 129)


def read_rated(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """`group` is the row's number where the file numbers its rows, and else its position."""
    table = table_of(read_sheet(file, notify), is_pair_header, notify)
    x, y = pair_columns(table, notify)
    terms = iter(terms_of([row.cells[side] for row in table.rows for side in (x, y)], spelling, file, notify))
    items = []
    for position, (row, score) in enumerate(zip(table.rows, scores_of(table, max(x, y), notify), strict=True), 1):
        is_numbered = x > 0 and row.cells[0].isdecimal() and len(row.cells[0]) < 10
        items.append(
            Item(
                int(row.cells[0]) if is_numbered else position,
                next(terms),
                next(terms),
                score,
                "",
                row.cells[x],
                row.cells[y],
            )
        )
    return items


def read_sentences(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    items = read_rated(file, spelling, notify)
    is_stss = any(item.group == 99 and item.x_text.lower().startswith("midday is 12") for item in items)
    return [item for item in items if not (is_stss and item.group in _STSS_CALIBRATION)]


def usual_thirty(items: list[Item]) -> list[Item] | None:
    is_li = len(items) == 65 and items[0].x_text.lower().startswith("cord is strong")
    return [items[number - 1] for number in _LI_30] if is_li else None


def with_distractors(items: list[Item], seed: int) -> Iterator[Item]:
    """Groups the responses by cue, and gives each cue as many random responses of other cues as it has itself."""
    pool = sorted({item.y for item in items} - {""})
    by_cue: dict[str, list[Item]] = {}
    for item in items:
        by_cue.setdefault(item.x_text, []).append(item)
    generator = np.random.default_rng(seed)
    for group, (cue_text, responses) in enumerate(sorted(by_cue.items())):
        cue = responses[0].x
        own = {cue, *(item.y for item in responses)}
        drawn = generator.choice(len(pool), min(len(pool), len(responses) + len(own)), replace=False)
        distractors = [pool[index] for index in drawn if pool[index] not in own][: len(responses)]
        yield from (item._replace(group=group) for item in responses)
        yield from (Item(group, cue, word, 0.0, DISTRACTOR, cue_text, word) for word in distractors)
