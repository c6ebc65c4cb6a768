"""Declares a setting once, for the flags, the study file, the Python API and the manifest."""

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, TypeVar

from cooc.errors import CoocError, suggest

S = TypeVar("S", bound="Settings")
_KIND_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}


@dataclass(frozen=True)
class Option:
    """All that is known about a setting, apart from its name and its default."""

    help: str
    kind: type = str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    repeatable: bool = False  # --pairs a --pairs b
    commas: bool = False  # --spans 5,10
    check: Callable[[Any], Any] | None = None  # refuses a value, or returns it in its usual form
    alias: str | None = None  # a second name on the command line
    is_pair: bool = False  # its values, such as the two sides of a window, are no list that could be added to
    must_agree: bool = False  # between counts that are merged
    needs_files: bool = False  # it has no meaning for a DataFrame

    @property
    def is_list(self) -> bool:
        """Whether giving it twice, with commas, means the same as giving all its values at once."""
        return self.commas and not self.is_pair

    def convert(self, name: str, value: Any) -> Any:
        """Accepts the value as typed on a command line, or as Python and TOML have it."""
        if not (self.repeatable or self.commas):
            return self._convert_one(name, value)
        if isinstance(value, str) and self.commas:
            value = [part.strip() for part in value.split(",")]
        elif isinstance(value, str) or not isinstance(value, Iterable):
            value = [value]
        return tuple(self._convert_one(name, part) for part in value)

    def _convert_one(self, name: str, value: Any) -> Any:
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        converted = self._as_kind(name, value)
        if self.choices and converted not in self.choices:
            raise CoocError(f"{name} cannot be {value!r}. {suggest(value, self.choices)}")
        if self.low is not None and not self.low <= converted <= (self.high or 2**63 - 1):
            allowed = f"from {self.low:,} to {self.high:,}" if self.high else f"at least {self.low:,}"
            raise CoocError(f"{name} must be {allowed}, not {value}.")
        return self.check(converted) if self.check else converted

    def _as_kind(self, name: str, value: Any) -> Any:
        if self.kind in (int, float):
            with suppress(ValueError):
                return self.kind(str(value))  # by way of text, so that 2.5 and True are no whole numbers
        elif isinstance(value, self.kind):
            return value
        wanted = "a file's path" if self.metavar == "FILE" else _KIND_NAMES[self.kind]
        raise CoocError(f"{name} takes {wanted}, not {reprlib.repr(value)}.")


def option(default: Any, help: str, kind: type = str, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(help, kind, **details)})


@dataclass(frozen=True)
class Settings:
    """Settings are checked when they are made, so that a mistake surfaces before any work starts."""

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            if getattr(self, name) is not None:
                self._settle(name, declared.convert(f"`{name}`", getattr(self, name)))

    def _settle(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    @classmethod
    @cache
    def options(cls) -> Mapping[str, Option]:
        return {declared.name: declared.metadata["option"] for declared in fields(cls)}

    @classmethod
    def of(cls: type[S], values: Mapping[str, Any]) -> S:
        """Makes settings from keys such as `min_count` or `min-count`. None stands for the default."""
        named = {key.replace("-", "_"): value for key, value in values.items()}
        for name in named:
            if name not in cls.options():
                raise CoocError(f"There is no setting {name!r}. {suggest(name, cls.options())}")
        return cls(**{name: value for name, value in named.items() if value is not None})


def setting_names(base: type[Settings] = Settings) -> set[str]:
    """Returns the names of all the settings that have been declared."""
    return set(base.options()).union(*map(setting_names, base.__subclasses__()))
