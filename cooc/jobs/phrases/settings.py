"""Which phrases are counted."""

from dataclasses import dataclass

from cooc.counts.text_settings import TextSettings
from cooc.limits import MAX_PHRASE_LENGTH
from cooc.settings.options import option


@dataclass(frozen=True)
class PhraseSettings(TextSettings):
    max_length: int = option(4, "tokens in a phrase", int, low=2, high=MAX_PHRASE_LENGTH)
    min_count: int = option(5, "keep no rarer phrase", int, low=1)
