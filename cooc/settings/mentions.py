"""How a message names a setting or a command, so that each front end can spell it as its user knows it.

A message has the Python spelling in backticks: `min_count`, `tokenizer='unicode'`, `window=(3, 0)` or `count()`.
"""

import re
from collections.abc import Callable

from cooc.settings.options import setting_names

_MENTION = re.compile(r"`(?P<name>[a-z][a-z_]*)(?:(?P<command>\(\))|=(?P<value>[^`]+))?`")
_ARGUMENTS = {
    "out",
    "overwrite",
    "reuse",
    "corpus",
    "benchmarks",
    "mirror",
    "topics",
    "plot",
    "port",
}  # that no settings class has


def flag_of(name: str) -> str:
    return ("--" if len(name) > 1 else "-") + name.replace("_", "-")


def as_flag(name: str, value: str | None) -> str:
    if value is None or value == "True":
        return flag_of(name)
    if value.startswith("("):
        value = value.strip("()").replace(" ", "")
    return flag_of(name) + " " + value.strip("'")


def respelled(message: str, spell: Callable[[str, str | None], str] = as_flag) -> str:
    """Replaces each setting by what `spell` makes of its name and value, and each command by its command line."""

    def replacement(mention: re.Match[str]) -> str:
        if mention["command"]:
            return f"cooc {mention['name'].removeprefix('list_')}"
        if mention["name"] not in setting_names() | _ARGUMENTS:
            return mention[0]  # it is part of the user's own text
        return spell(mention["name"], mention["value"])

    return _MENTION.sub(replacement, message)
