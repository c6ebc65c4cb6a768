"""How the benchmarks are evaluated."""

from dataclasses import dataclass

from cooc.settings.options import Settings, option


@dataclass(frozen=True)
class EvaluateSettings(Settings):
    seed: int = option(0, "for the folds and the bootstrap", int, low=0)
    resamples: int = option(1000, "in the bootstrap", int, low=10, high=20_000)
    semantic_threshold: float = option(0.2, "least word similarity in a semantic vector", float, low=0, high=1)
    order_threshold: float = option(0.4, "least word similarity in an order vector", float, low=0, high=1)
    semantic_weight: float = option(0.85, "share of meaning, against order, in a sentence score", float, low=0, high=1)
