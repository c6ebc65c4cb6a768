"""What is exported."""

from dataclasses import dataclass

from cooc.errors import CoocError
from cooc.measures.catalog import MEASURES, checked_measure
from cooc.query.settings import RankingSettings
from cooc.settings.options import option
from cooc.vectors.settings import ContextSettings


@dataclass(frozen=True)
class ExportSettings(RankingSettings, ContextSettings):
    measure: str | None = option(
        None, "any; a context measure writes the words' vectors", metavar="MEASURE", check=checked_measure
    )
    format: str = option(
        "matrix",
        "matrix is for SciPy and gensim, glove for GloVe's trainer, and graphml a network for Gephi",
        choices=("matrix", "glove", "graphml"),
    )
    word: tuple[str, ...] = option((), "the centre of a network", metavar="WORD", repeatable=True)
    words: str | None = option(None, "a list of such words", metavar="FILE")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.format == "graphml":
            if not (self.word or self.words):
                raise CoocError("A network needs a centre: `word=WORD` or `words=FILE`.")
            if self.measure:
                checked_measure(self.measure, MEASURES)
            return
        for name in ("word", "words", "tag", "stop_words", "min_pair_count", "n"):
            if getattr(self, name) != getattr(ExportSettings, name):
                raise CoocError(f"`{name}` shapes a network. Add `format='graphml'`, or drop it.")
        if self.format == "glove":
            if self.measure not in (None, "frequency"):
                raise CoocError("GloVe trains on counts. Use `measure='frequency'`.")
            self._settle("measure", "frequency")
        if not self.measure:
            raise CoocError("Say what to export with `measure`, such as npmi or svd_cosine.")
