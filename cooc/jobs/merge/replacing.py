"""Which earlier groups a later part takes the place of. It refuses where that would look like a loss of text."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from cooc.corpus.dates import as_iso, date_of, without_midnight
from cooc.corpus.field_names import path_of
from cooc.counts.conditions import MISSING, Condition, OneValue
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError, Notify
from cooc.store.buffers import Array

_Values = tuple[str | None, ...]  # in each of the fields of `replace`
_STRAY_SHARE = 0.2  # a value with less of its own part's text, and of the text that it would replace, came astray


def without_replaced(
    parts: Sequence[StoredCounts], kept: Sequence[Array], fields: Sequence[str], notify: Notify
) -> list[Array]:
    """Returns `kept`, which says of each part's groups whether they stay, without those that a later part replaces."""
    if len(parts) < 2:
        raise CoocError("`replace` needs an earlier part and a later one. Name the total among the parts too.")
    later_tokens: dict[_Values, tuple[StoredCounts, Counter[_Values]]] = {}
    staying = []
    for counts, groups in reversed(list(zip(parts, kept, strict=True))):
        values = [] if counts.is_empty else _values_of_groups(counts, fields, groups)
        tokens: Counter[_Values] = Counter()
        for group in np.flatnonzero(groups):
            tokens[values[group]] += int(counts.groups.tokens[group])
        for own in tokens.keys() & later_tokens.keys():
            _refuse_loss(fields, own, tokens[own], *later_tokens[own])
        staying.append(groups & np.array([own not in later_tokens for own in values], np.bool_))

        named = _named_values(counts, fields)
        if counts.is_empty and not named and counts is not parts[0]:
            notify(f"{counts.folder} is empty and names no value of {', '.join(fields)}, so it replaces nothing.")
        for own in (*tokens, *named):
            later_tokens.setdefault(own, (counts, tokens))
    return staying[::-1]


def _values_of_groups(counts: StoredCounts, fields: Sequence[str], chosen: Array) -> list[_Values]:
    columns = [map(_in_one_spelling, counts.groups.values_of(field, chosen)) for field in fields]
    return list(zip(*columns, strict=True))


def _in_one_spelling(value: str | None) -> str | None:
    found = date_of(value) if value else None
    return as_iso(without_midnight(found)) if found else value


def _named_values(counts: StoredCounts, fields: Sequence[str]) -> list[_Values]:
    """Returns the values that a count was made for one by one, by `where` or by its folders. It may have no text of
    them. A range names none, since it may only have been meant to keep out what is wrong."""
    conditions = [
        Condition(text, date_format=counts.settings.date_format) for text in counts.manifest.get("conditions", [])
    ]
    named = []
    for field in fields:
        lists = [
            {_in_one_spelling(choice.value) for choice in condition.choices if isinstance(choice, OneValue)}
            for condition in conditions
            if path_of(condition.field) == path_of(field) and not condition.is_negated
        ]
        named.append(set.intersection(*lists) - {None} if lists else set())
    return list(product(*named))


def _refuse_loss(
    fields: Sequence[str], values: _Values, earlier_tokens: int, later: StoredCounts, later_tokens: Counter[_Values]
) -> None:
    if None in values:
        field = fields[values.index(None)]
        raise CoocError(
            f"{later.folder} and an earlier part both have documents without {field}, which need not be the same ones. "
            f"Leave them out with `where='{field}!={MISSING}'`, or drop `replace`."
        )
    tokens = later_tokens[values]
    if 0 < tokens < _STRAY_SHARE * min(earlier_tokens, later_tokens.total()):
        described = " and ".join(f"{field}={value}" for field, value in zip(fields, values, strict=True))
        raise CoocError(
            f"{later.folder} has {tokens:,} tokens with {described}, which look like late records and would replace "
            f"{earlier_tokens:,}. To add them, drop `replace`. To replace, count that value alone."
        )
