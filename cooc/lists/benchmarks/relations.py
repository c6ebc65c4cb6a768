"""Concepts with related and random words, as in BLESS."""

import re

from cooc.errors import CoocError, Notify
from cooc.lists.benchmarks.items import Item
from cooc.lists.sheet import read_sheet
from cooc.lists.table import table_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_PART_OF_SPEECH = re.compile(r"-[nvj]$")


def read_relations(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Rows of concept, optionally its class, relation and relatum. Relations named random… are the false ones."""
    table = table_of(read_sheet(file, notify), lambda names: {"concept", "relation"} <= set(names), notify)
    header = table.header or []
    is_named = {"concept", "relation", "relatum"} <= set(header)
    columns = [header.index(name) for name in ("concept", "relation", "relatum")] if is_named else [0, -2, -1]
    width = len(header) or table.width
    groups: dict[str, int] = {}
    items = []
    for row in table.rows:
        if len(row.cells) != width or width < 3 or not all(row.cells[at] for at in columns):
            raise table.sheet.error(
                row, "a row needs a concept, its class if the others have one, a relation and a word"
            )
        concept, relation, relatum = (row.cells[at] for at in columns)
        x, y = (spelling.term(_PART_OF_SPEECH.sub("", word)) for word in (concept, relatum))
        if x != y:  # a word with itself would score highest under every measure
            is_true = not relation.lower().startswith("random")
            items.append(
                Item(groups.setdefault(concept, len(groups)), x, y, float(is_true), relation, concept, relatum)
            )
    if len({item.gold for item in items}) < 2:
        raise CoocError(f"{file} needs both true relations and ones whose name starts with 'random'.")
    return items
