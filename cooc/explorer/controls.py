"""The explorer's controls: how they become settings, and how its messages name them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from cooc.errors import CoocError
from cooc.explorer.address import Address, Parameters
from cooc.explorer.fields import Ends, Field
from cooc.limits import MAX_SPAN
from cooc.settings.mentions import as_flag, respelled
from cooc.settings.options import Option, Settings

S = TypeVar("S", bound=Settings)

# The settings that an address may hold, each with its label. So no address can name a file.
CONTROLS = {
    "measure": "Measure",
    "window": "Words to the left and right",
    "weight": "Weight of distance",
    "span": "Span",
    "distance": "Distance",
    "match": "Only the match",
    "min_pair_count": "Minimum count",
    "tag": "Tag",
    "where": "Part of the corpus",
    "against": "Against",
    "near": "Near the word",
    "all_words": "Also unreliable words",
    "n": "Rows",
    "per": "Trend over",
    "bin": "In steps of",
    "sort": "Sort by",
    "sample": "Random sample of",
    "seed": "Number of the sample",
}
SIDES = {"left": "Words to the left", "right": "Words to the right"}  # which together make `window`
_PARTS = ("where", "against")


class Part(NamedTuple):
    """What the controls of `where` or `against` show."""

    picked: dict[str, str]  # the condition in each field's list
    ranges: dict[str, Ends]
    others: list[str]  # conditions that no field's control can show


def address_of(sent: Parameters, fields: Sequence[Field], usual_side: int) -> Address:
    """Puts the two sides of a window, and the two ends of each range, together as their settings have them."""
    typed = {name: [value for value in values if value.strip()] for name, values in sent.items()}
    typed = {name: values for name, values in typed.items() if values}  # a form sends its empty boxes too
    parameters = dict(typed)
    if any(side in typed for side in SIDES):
        parameters["window"] = [",".join(parameters.pop(side, [str(usual_side)])[0] for side in SIDES)]
    elif "window" in typed:
        left, _, right = typed["window"][0].partition(",")
        typed |= {"left": [left], "right": [right or left]}
    for part in _PARTS:
        for field in fields:
            low, high = (parameters.pop(name, [""])[0].strip() for name in names_of_ends(part, field))
            if condition := field.condition_of((low, high)):
                parameters[part] = [*parameters.get(part, ()), condition]
    return Address(parameters, typed)


def names_of_ends(part: str, field: Field) -> Ends:
    return f"{part}.{field.name}.from", f"{part}.{field.name}.to"


def part_in(address: Address, name: str, fields: Sequence[Field]) -> Part:
    """Shares the conditions out among the fields' controls."""
    part = Part({}, {}, list(dict.fromkeys(address.typed.get(name, ()))))
    for field in fields:
        low, high = (address.text(end).strip() for end in names_of_ends(name, field))
        if field.is_range and (low or high):
            part.ranges[field.name] = low, high
        elif condition := next(filter(field.can_show, part.others), None):
            part.others.remove(condition)
            if field.is_range and (ends := field.ends_in(condition)):
                part.ranges[field.name] = ends
            else:
                part.picked[field.name] = condition
    return part


def check_controls(address: Address, fields: Sequence[Field]) -> None:
    """Refuses a mistake in a control that is only half of a setting, and so would be misnamed by that."""
    if "window" in address:
        for side, label in SIDES.items():
            whole_number(label, address.text(side) or "0", 0, MAX_SPAN)
        if not any(side.strip(" 0") for side in address.all("window")[0].split(",")):
            raise CoocError("“{left}” and “{right}” are both 0. Raise one of them.".format(**SIDES))
    for name in _PARTS:
        ranges = part_in(address, name, fields).ranges
        for field in fields:
            if field.name in ranges:
                field.check(ranges[field.name])


def whole_number(label: str, text: str, low: int, high: int) -> int:
    return Option(label, int, low=low, high=high).convert(f"“{label}”", text)


def settings_in(address: Address, kind: type[S], **changes: Any) -> S:
    """Returns the settings of that kind which the address holds. `changes` override them, and None drops one."""
    values: dict[str, Any] = {}
    for name, option in kind.options().items():
        if name not in CONTROLS or name not in address or name in changes:
            continue
        if option.repeatable:
            values[name] = address.all(name)
        elif option.is_list:
            values[name] = ",".join(address.all(name))
        elif option.kind is bool:
            values[name] = address.one(name) == "yes"
        else:
            values[name] = address.one(name)
    return kind.of(values | changes)


def in_own_words(message: str) -> str:
    """Spells a setting as its control. One without a control belongs to a command, and is spelt as its flag."""

    def spell(name: str, value: str | None) -> str:
        if name == "query":  # the one box takes words and queries alike
            return name
        if name not in CONTROLS:
            return as_flag(name, value)
        _, _, typed = as_flag(name, value).partition(" ")
        return f"“{CONTROLS[name]}” {typed}".rstrip()

    return respelled(message, spell)
