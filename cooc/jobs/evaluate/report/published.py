"""The two papers' figures, for the sets that they used."""

from cooc.lists.benchmarks.items import Benchmark

# A set is known by its content, whatever it is called: its kind, its size and one of its entries.
_SETS = {
    ("similarity", 353, "maradona"): "wordsim",
    ("sentences", 65, "cord is strong thick string"): "li",
    ("synonyms", 50, "rusty"): "esl",
    ("synonyms", 80, "haphazardly"): "toefl",
    ("associations", 72_176, "aardvark"): "usf",
    ("relations", 26_544, "alligator"): "bless",
}

# Damani & Ghonge, Table 3: five-fold cross-validation on 1.24B words of Wikipedia.
_DG_TASKS = (("wordsim", "spearman_cv"), ("li", "pearson_cv"), ("esl", "accuracy_cv"), ("toefl", "accuracy_cv"))
_DG = {
    "pmi": (0.68, 0.69, 0.62, 0.59),
    "pmi_sig": (0.67, 0.85, 0.58, 0.56),
    "cpmid": (0.72, 0.67, 0.56, 0.59),
    "pmis": (0.66, 0.85, 0.66, 0.61),
    "spmid": (0.72, 0.75, 0.70, 0.61),
    "chi2": (0.62, 0.80, 0.62, 0.58),
    "dice": (0.58, 0.76, 0.56, 0.57),
    "ngd": (0.53, 0.75, 0.09, 0.19),
    "jaccard": (0.58, 0.76, 0.56, 0.57),
    "llr": (0.50, 0.18, 0.18, 0.27),
    "npmi": (0.72, 0.35, 0.54, 0.54),
    "ochiai": (0.62, 0.77, 0.62, 0.60),
    "pmi2": (0.62, 0.77, 0.62, 0.60),
    "sci": (0.65, 0.85, 0.62, 0.60),
    "simpson": (0.59, 0.78, 0.58, 0.57),
    "ttest": (0.44, 0.63, 0.44, 0.52),
}

# Neubauer et al., Tables 1 to 3 and section 4.4: windows of three sentences on English Wikipedia.
NHV_MEASURES = ("pmi_window", "nss", "bcm")
_NHV = {
    ("wordsim", "spearman"): (0.666, 0.686, 0.634),
    ("wordsim", "spearman_grouped"): (0.478, 0.647, 0.662),
    ("usf", "discrimination"): (0.773, 0.780, 0.796),
    ("usf", "discrimination_weighted"): (0.767, 0.774, 0.791),
    ("usf", "forward_strength"): (0.220, 0.243, 0.283),
    ("toefl", "accuracy"): (0.625, 0.625, 0.625),
    ("bless", "discrimination"): (0.783, 0.784, 0.77),
}


def published_figures(benchmark: Benchmark, protocol: str) -> dict[str, str]:
    """Returns, by measure, the published figure with the initials of its paper's authors."""
    task = (_published_set(benchmark), protocol)
    if task in _DG_TASKS:
        column = _DG_TASKS.index(task)
        return {measure: f"DG {figures[column]:.2f}" for measure, figures in _DG.items()}
    if task in _NHV:
        return {measure: f"NHV {figure}" for measure, figure in zip(NHV_MEASURES, _NHV[task], strict=True)}
    return {}


def _published_set(benchmark: Benchmark) -> str:
    """Returns the name by which the tables above know a benchmark, or "" if the papers did not use it."""
    entries = {item.x.lower() for item in benchmark.items}
    for (kind, size, entry), name in _SETS.items():
        if kind == benchmark.kind and size == benchmark.size and entry in entries:
            return name
    return ""
