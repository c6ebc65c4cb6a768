"""Which coherence is worked out."""

from dataclasses import dataclass

from cooc.counts.text_settings import TextSettings
from cooc.errors import CoocError
from cooc.measures.coherence import WIDTHS
from cooc.settings.options import option


@dataclass(frozen=True)
class CoherenceSettings(TextSettings):
    top_n: int = option(10, "the words of each topic that count", int, low=2, high=1000)
    measures: tuple[str, ...] = option(tuple(WIDTHS), "(default: all four)", choices=tuple(WIDTHS), commas=True)
    phrases: str | None = option(None, "count each phrase in this list as one token", metavar="FILE")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.measures:
            raise CoocError(f"`measures` needs at least one of {', '.join(WIDTHS)}.")
