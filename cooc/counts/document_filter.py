"""Applies `where` to documents as they are read, and gives the values of their fields."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from cooc.corpus.field_names import ABSENT, FieldName
from cooc.corpus.fields import Value, text_of
from cooc.counts.conditions import (
    Condition,
    OneValue,
    Verdict,
    all_hold,
    condition_for,
    field_of,
    in_order,
    ordinal,
    shown,
)
from cooc.errors import CoocError
from cooc.text.documents import Fields

SeenValues = Mapping[str, set[Value]]  # a few values of each named field that some document had
UNCHOSEN = "documents_outside_the_conditions_skipped"  # their name in a tally
_VALUES_NOTED = 30
_REMEMBERED = 1 << 14  # most fields have few values, and working one out may mean parsing a date


class DocumentFilter:
    def __init__(self, where: Sequence[str], date_format: str | None) -> None:
        self._conditions = [Condition(text, date_format=date_format) for text in where]
        self._date_format = date_format
        self._name_of = lru_cache(FieldName.of)
        self._stored_value = lru_cache(_REMEMBERED)(FieldName.value_of)
        self._verdict = lru_cache(_REMEMBERED)(self._verdict_on)
        self.seen_values: dict[str, set[Value]] = defaultdict(set)

    def takes(self, fields: Fields) -> bool:
        """Returns whether a document with these fields meets every condition."""
        return all_hold([self._verdict(one, self._text_in(fields, one.field)) for one in self._conditions])

    def rules_out(self, fields: Fields) -> bool:
        """Returns whether some of a document's fields, such as its partition's, suffice to leave it out."""
        for condition in self._conditions:
            is_known = self._name_of(condition.field).raw_value_in(fields) is not ABSENT
            if is_known and self._verdict(condition, self._text_in(fields, condition.field)) is False:
                return True
        return False

    def refuse_contradiction(self, fields: Fields, partition: Fields, file: str) -> None:
        """Refuses a record that a condition leaves out although it takes the record's partition.

        Other partitions are not opened, so a record that lies in the wrong one would never be counted.
        """
        for condition in self._conditions:
            name = self._name_of(condition.field)
            if name.raw_value_in(partition) is ABSENT:
                continue
            own, of_folder = text_of(name.raw_value_in(fields)), text_of(name.raw_value_in(partition))
            if self._verdict(condition, of_folder) is True and self._verdict(condition, own) is False:
                raise CoocError(
                    f"{file} lies in {name.path}={shown(of_folder)}, and has a record with {name.path}={shown(own)}, "
                    "so `where` cannot go by the folders. Count without it, with `group_by`, and choose groups later."
                )

    def value_in(self, fields: Fields, field: str) -> Value:
        """Returns a document's value in a field, as it is stored."""
        return self._stored_value(self._name_of(field), self._text_in(fields, field), self._date_format)

    def _text_in(self, fields: Fields, field: str) -> Value:
        raw = self._name_of(field).raw_value_in(fields)
        if raw is ABSENT:
            return None
        text = text_of(raw)
        if len(self.seen_values[field]) < _VALUES_NOTED:
            self.seen_values[field].add(text)
        return text

    def _verdict_on(self, condition: Condition, text: Value) -> Verdict:
        # Which values exist is not known here, so one with a comma is refused where it could mean its parts.
        if len(condition.choices) > 1 and text == condition.alternatives:
            quoted = condition_for(f"{condition.field}!" if condition.is_negated else condition.field, text)
            raise CoocError(f"{text!r} is both one value and a list of several. For the one, write {quoted}")
        try:
            value = self._name_of(condition.field).value_of(text, self._date_format)
        except CoocError as error:
            return error
        return condition.verdict_on(value)


def require_fields(fields: Sequence[str], seen: SeenValues, known: Callable[[], Sequence[str]]) -> None:
    """Refuses a field that no document had. `known` gives the names that the first documents have."""
    for field in fields:
        if field not in seen:
            raise CoocError(
                f"No document has the field {field!r}. The first have {', '.join(known()) or 'none'}. "
                "`path_pattern` and `metadata` supply others."
            )


def is_mistyped(where: Sequence[str], seen: SeenValues, date_format: str | None) -> bool:
    """Returns whether a field of numbers or dates is asked for something else, as by a variable that was not set."""
    for text in where:
        condition = Condition(text, date_format=date_format)
        values = [value for value in seen.get(condition.field, ()) if value]
        are_ordered = values and all(
            ordinal(FieldName(condition.field).value_of(value, date_format)) for value in values
        )
        wanted = [choice.value for choice in condition.choices if isinstance(choice, OneValue)]
        if are_ordered and not condition.is_negated and any(one is not None and not ordinal(one) for one in wanted):
            return True
    return False


def nothing_chosen(where: Sequence[str], seen: SeenValues) -> str:
    """Returns the sentences that say that no document met the conditions, and what there is instead."""
    listings = []
    for field in dict.fromkeys(map(field_of, where)):
        if field in seen:
            listings.append(f"{field} has {', '.join(map(shown, in_order(seen[field])[:_VALUES_NOTED]))}")
    sentences = [f"No document has {' and '.join(where)}."]
    if listings:
        sentences.append(f"Among others, {'; '.join(listings)}.")
    return " ".join(sentences)
