"""The explorer's controls: the settings that an address may hold, and how its messages spell them."""

from typing import Any, TypeVar

from cooc.errors import CoocError
from cooc.settings.mentions import as_flag, respelled
from cooc.settings.options import Settings

S = TypeVar("S", bound=Settings)
Query = dict[str, list[str]]  # an address's parameters

# Each with its label. No other parameter reaches a question, so no address can name a file.
CONTROLS = {
    "measure": "Measure",
    "window": "Window",
    "weight": "Weight",
    "span": "Span",
    "min_pair_count": "Minimum count",
    "tag": "Tag",
    "where": "Group",
    "against": "Against",
    "near": "Near the word",
    "all_words": "Also unreliable words",
    "n": "How many",
    "per": "Trend over",
    "bin": "In steps of",
}


def given(query: Query, name: str) -> str | None:
    """Returns the one value of a parameter."""
    values = set(query.get(name, ()))
    if len(values) > 1:
        raise CoocError(f"The address has {name} twice, and that takes one value. Drop one.")
    return values.pop() if values else None


def settings_in(query: Query, kind: type[S], **changes: Any) -> S:
    """Returns the settings of that kind which the address holds. `changes` override them, and None drops one."""
    values: dict[str, Any] = {}
    for name, option in kind.options().items():
        if name not in CONTROLS or name not in query or name in changes:
            continue
        if option.repeatable:
            values[name] = query[name]
        elif option.is_list:
            values[name] = ",".join(query[name])
        elif option.kind is bool:
            values[name] = given(query, name) == "yes"
        else:
            values[name] = given(query, name)
    return kind.of(values | changes)


def in_own_words(message: str) -> str:
    """Spells a setting as its control. One without a control belongs to a command, and is spelt as its flag."""

    def spell(name: str, value: str | None) -> str:
        if name not in CONTROLS:
            return as_flag(name, value)
        _, _, typed = as_flag(name, value).partition(" ")
        return f"“{CONTROLS[name]}” {typed}".rstrip()

    return respelled(message, spell)
