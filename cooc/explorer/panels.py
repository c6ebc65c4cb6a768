"""A panel is one look-up on a page: its rows, and the command that gives them."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from cooc.query.collocates import Row
from cooc.settings.mentions import flag_of
from cooc.settings.options import Settings


@dataclass(frozen=True)
class Panel:
    rows: list[Row] = field(default_factory=list)
    command: str | None = None
    note: str | None = None
    problem: str | None = None  # why these counts cannot give it, and what would
    details: dict[str, Any] = field(default_factory=dict)  # for its template


def command_line(name: str, operands: Sequence[str], *settings: Settings, more: Sequence[str] = ()) -> str:
    """With the flags of those settings that differ from their defaults."""
    flags = list(more)
    for some in settings:
        for declared in fields(some):
            value, option, flag = getattr(some, declared.name), some.options()[declared.name], flag_of(declared.name)
            if value == declared.default or value is None:
                continue
            for one in value if option.repeatable else [",".join(map(str, value)) if option.commas else value]:
                text = f"{one:g}" if isinstance(one, float) else str(one)
                flags += [flag] if one is True else [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    looks_like_a_flag = any(operand.startswith("-") for operand in operands)
    return shlex.join(["cooc", name, *([*flags, "--", *operands] if looks_like_a_flag else [*operands, *flags])])
