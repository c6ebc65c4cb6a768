"""A panel is one question on a page: its answer, and the command that gives the same."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from cooc.query.answer import Answer, Row
from cooc.settings.mentions import flag_of
from cooc.settings.options import Option, Settings


@dataclass(frozen=True)
class Panel:
    answer: Answer | None = None
    command: str | None = None
    problem: str | None = None  # why these counts cannot give it, and what would
    is_waiting: bool = False  # the answer would take long, so it is worked out only on request

    @property
    def rows(self) -> list[Row]:
        return self.answer.rows if self.answer else []

    @property
    def about(self) -> dict[str, Any]:
        return self.answer.about if self.answer else {}


def command_line(name: str, operands: Sequence[str], settings: Settings, more: Sequence[str] = ()) -> str:
    """Returns the command, with the flags of those settings that differ from their defaults."""
    flags = list(more)
    for declared in fields(settings):
        value = getattr(settings, declared.name)
        if value is not None and value != declared.default:
            flags += _flags_for(flag_of(declared.name), settings.options()[declared.name], value)
    if any(operand.startswith("-") for operand in operands):  # which would be taken for a flag
        return shlex.join(["cooc", name, *flags, "--", *operands])
    return shlex.join(["cooc", name, *operands, *flags])


def _flags_for(flag: str, option: Option, value: Any) -> list[str]:
    if value is True:
        return [flag]
    if option.repeatable:
        texts = list(value)
    elif option.commas:
        texts = [",".join(map(str, value))]
    else:
        texts = [f"{value:g}" if isinstance(value, float) else str(value)]
    flags: list[str] = []
    for text in texts:
        flags += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return flags
