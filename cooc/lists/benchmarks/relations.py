"""Concepts with related and random words, as in BLESS."""

import re

from cooc.errors import CoocError, Notify
from cooc.lists.benchmarks.items import Item
from cooc.lists.entries import require_tags
from cooc.lists.sheet import read_sheet
from cooc.lists.table import table_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_PART_OF_SPEECH = re.compile(r"-[nvj]$")
_COLUMNS = ("concept", "relation", "relatum")


def read_relations(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Returns an item for each row of a concept, perhaps its class, a relation and a relatum.

    The relations whose names start with `random` are the false ones.
    """
    table = table_of(read_sheet(file, notify), _is_header, notify)
    columns = [0, -2, -1]
    if set(_COLUMNS) <= set(table.header):
        columns = [table.header.index(name) for name in _COLUMNS]
    width = len(table.header) if table.header else table.width
    concept_numbers: dict[str, int] = {}
    items = []
    for row in table.rows:
        if len(row.cells) != width or width < 3 or not all(row.cells[at] for at in columns):
            raise table.sheet.error(
                row, "a row needs a concept, its class if the others have one, a relation and a word"
            )
        concept, relation, relatum = (row.cells[at] for at in columns)
        if spelling.has_tags:
            require_tags([concept, relatum], spelling, file)
        x = spelling.term(_PART_OF_SPEECH.sub("", concept))
        y = spelling.term(_PART_OF_SPEECH.sub("", relatum))
        if x == y:  # a word with itself would score highest under every measure
            continue
        number = concept_numbers.setdefault(concept, len(concept_numbers))
        gold = 0.0 if relation.lower().startswith("random") else 1.0
        items.append(Item(number, x, y, gold, relation, concept, relatum))
    if len({item.gold for item in items}) < 2:
        raise CoocError(f"{file} needs both true relations and ones whose name starts with 'random'.")
    return items


def _is_header(names: list[str]) -> bool:
    return "concept" in names and "relation" in names
