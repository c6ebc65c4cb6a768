"""BLESS's relation profile: which kinds of relation a measure favours."""

import numpy as np
import pandas as pd

from cooc.jobs.evaluate.statistics import finite
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import Benchmark


def relation_profile(benchmark: Benchmark, scores: Array) -> dict[str, Array]:
    """Returns, for each relation, every concept's best score in it, z-scored across that concept's relations."""
    items = pd.DataFrame(benchmark.items).assign(score=finite(scores))
    best = items.pivot_table(index="group", columns="label", values="score", aggfunc="max")
    varies = best.max(axis=1) > best.min(axis=1)
    spread = best.std(axis=1).where(varies, np.inf)  # a concept whose scores are all equal gets 0 throughout
    z_scores = best.sub(best.mean(axis=1), axis=0).div(spread, axis=0)
    true_first = items.sort_values(["gold", "label"], ascending=[False, True])["label"].unique()
    return {relation: z_scores[relation].dropna().to_numpy() for relation in true_first}
