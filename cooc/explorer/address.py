"""A page's address, and links to other pages."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from cooc.errors import CoocError

Parameters = dict[str, list[str]]


@dataclass(frozen=True)
class Address:
    """`parameters` are named and written as the settings are. `typed` is what a form sent, and shows again."""

    parameters: Parameters
    typed: Parameters

    def __contains__(self, name: str) -> bool:
        return name in self.parameters

    def all(self, name: str) -> list[str]:
        return self.parameters.get(name, [])

    def one(self, name: str) -> str | None:
        values = set(self.all(name))
        if len(values) > 1:
            raise CoocError(f"The address has {name} twice, and that takes one value. Drop one.")
        return values.pop() if values else None

    def text(self, name: str) -> str:
        """Returns what a control holds, be it right or wrong."""
        return self.typed.get(name, [""])[0]

    def among(self, names: Iterable[str]) -> Parameters:
        return {name: self.parameters[name] for name in names if name in self}

    def link(self, *kept: str, **changes: object) -> str:
        """Returns an address with these of the parameters, and the changes. None drops one, and `with_` is `with`."""
        changed = {name.rstrip("_"): value for name, value in changes.items()}
        parameters = {name: value for name, value in (self.among(kept) | changed).items() if value}
        return "/?" + urlencode(parameters, doseq=True, safe="=,*")

    def changed(self, **changes: object) -> str:
        """Returns the address of this page, with some changes."""
        return self.link(*(name for name in self.parameters if name != "csv"), **changes)
