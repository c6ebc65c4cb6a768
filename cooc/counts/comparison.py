"""The two sides of a comparison within one count: the focus, and the reference that it is held against."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cooc.corpus.field_names import path_of
from cooc.counts.conditions import field_of, negated
from cooc.counts.stored import StoredCounts
from cooc.counts.view import ComparisonSettings
from cooc.errors import CoocError


class Side(NamedTuple):
    name: str
    view: StoredCounts
    where: Sequence[str] = ()  # conditions that choose just this side, if there are any

    def described(self) -> dict[str, Any]:
        return {"name": self.name, "tokens": self.view.totals["tokens"], "where": list(self.where)}


def focus_and_reference(counts: StoredCounts, settings: ComparisonSettings) -> tuple[Side, Side]:
    """Returns the groups that `where` chooses, and those of `against` that are not among them."""
    in_focus = counts.groups.select(settings.where)
    focus = Side(" and ".join(settings.where), counts.of_groups(in_focus), settings.where)
    conditions = reference_conditions(counts, settings) if settings.against else []
    chosen = counts.groups.select(conditions)
    in_reference = chosen & ~in_focus
    if not in_reference.any():
        raise CoocError("The focus takes every group of the reference. Narrow `where`, or choose another `against`.")
    if not (chosen & in_focus).any():
        return focus, Side(" and ".join(conditions), counts.of_groups(in_reference), conditions)
    name = f"the rest of {' and '.join(conditions)}" if conditions else "the rest"
    for negation in map(negated, settings.where):
        if (counts.groups.meeting([*conditions, negation]) == in_reference).all():
            return focus, Side(name, counts.of_groups(in_reference), [*conditions, negation])
    return focus, Side(name, counts.of_groups(in_reference))


def reference_conditions(reference: StoredCounts, settings: ComparisonSettings) -> list[str]:
    """Returns `against`, and the focus's conditions on the reference's other fields."""
    other_fields = set(map(path_of, reference.groups.fields)) - {path_of(field_of(one)) for one in settings.against}
    return [*settings.against, *(one for one in settings.where if path_of(field_of(one)) in other_fields)]
