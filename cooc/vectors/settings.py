"""The vectors behind context similarity."""

from dataclasses import dataclass

from cooc.settings.options import Settings, option


@dataclass(frozen=True)
class ContextSettings(Settings):
    dimensions: int | None = option(
        None, "of the embeddings (default: 500 for svd_cosine, else 1200)", int, low=1, high=5000
    )
    context_words: int = option(50_000, "the most frequent words that serve as contexts", int, low=2)
