"""The vectors behind context similarity."""

from dataclasses import dataclass

from cooc.settings.options import Settings, option


@dataclass(frozen=True)
class ContextSettings(Settings):
    dimensions: int = option(500, "of the SVD embeddings", int, low=1, high=5000)
    context_words: int = option(50_000, "the most frequent words that serve as contexts", int, low=2)
