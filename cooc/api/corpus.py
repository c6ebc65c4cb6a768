"""A corpus in Python, and everything that reads its text."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from cooc.api.counts import Counts
from cooc.api.frames import frame_of
from cooc.api.runtime import NotebookRuntime, scratch_path
from cooc.api.values import (
    Conditions,
    Entries,
    Names,
    Pairs,
    S,
    Window,
    checked_pairs,
    checked_words,
    conditions_of,
    is_path,
    list_file,
    settings_among,
)
from cooc.corpus.memory import documents_in, paths_in, table_of
from cooc.corpus.settings import ReadSettings
from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts
from cooc.engine.runtime import is_spark_frame
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.jobs.coherence.job import coherence
from cooc.jobs.coherence.settings import CoherenceSettings
from cooc.jobs.count.job import CountJob, require_scope
from cooc.jobs.phrases.job import CHOSEN, find_phrases
from cooc.jobs.phrases.settings import PhraseSettings
from cooc.lists.topics.files import read_topics
from cooc.lists.topics.values import topics_in
from cooc.query.concordance.settings import LineSettings
from cooc.query.lines import lines
from cooc.scan.text_input import TextInput
from cooc.store.environment import PathLike
from cooc.store.output import Output

_IN_MEMORY = "(in memory)"  # stands for a list's file in the manifest


class Corpus:
    """Documents, and how to read them. Nothing is read until a method needs it.

    `documents` is a path or a list of paths; a list of texts or of token lists; or a pandas or Spark DataFrame with a
    document in each row. `table` names a table of Spark's catalog instead. The other keywords
    are the reading options of `cooc count`, and where its jobs run.

    >>> corpus = cooc.Corpus(["Green tea is hot.", "Hot tea, cold milk."])
    >>> corpus.count(all_pairs=True, min_count=1).totals["tokens"]
    8
    """

    def __init__(
        self,
        documents: Any = None,
        *,
        table: str | None = None,
        format: str | None = None,
        text_column: str | None = None,
        encoding: str | None = None,
        document: str | None = None,
        document_element: str | None = None,
        language: str | None = None,
        lemma: bool = False,
        word_column: int | None = None,
        lemma_column: int | None = None,
        tags: bool = False,
        tag_column: int | None = None,
        path_pattern: str | None = None,
        metadata: PathLike | None = None,
        date_format: str | None = None,
        skip_bad_records: bool = False,
        keep_markup: bool = False,
        tokenizer: str = "auto",
        keep_case: bool = False,
        turkish: bool = False,
        sentences: str = "auto",
        engine: str = "auto",
        cores: int | None = None,
    ) -> None:
        self._reading = settings_among(locals(), ReadSettings)
        self._engine = EngineSettings(engine, cores)
        if (documents is None) == (table is None):
            raise CoocError("Give the corpus either as documents or their paths, or as a `table`.")
        self._documents = documents_in(documents)
        self._table = table

    def inspect(self, *, n: int = 3) -> pd.DataFrame:
        """Returns the first `n` documents of each format, as sentences of words. `attrs` has the files and fields.

        >>> cooc.Corpus(["Green tea. Hot!"]).inspect().sentences[0]
        [['green', 'tea'], ['hot']]
        """
        from cooc.query.inspection import inspect

        runtime = self._runtime()
        with runtime.working():
            return frame_of(inspect(runtime, self._files, self._reading, n))

    def lines(
        self,
        word: str | None = None,
        *,
        query: str | None = None,
        match: str | None = None,
        near: str | None = None,
        window: Window | None = None,
        span: int | None = None,
        distance: int | None = None,
        where: Conditions = (),
        sample: int | None = None,
        seed: int = 0,
        sort: str | None = None,
        n: int | None = None,
        skip: int = 0,
        all: bool = False,
        context: str = "width",
        width: int = 45,
        phrases: Entries | None = None,
        within_sentences: bool = False,
    ) -> pd.DataFrame:
        """Returns lines in which a word, a phrase or the hits of a query stand.

        >>> cooc.Corpus(["Green tea is hot.", "No coffee."]).lines("tea").right[0]
        ' is hot.'
        """
        settings = self._settings(locals(), LineSettings, phrases=list_file("phrases", phrases))
        runtime = self._runtime()
        with runtime.working():
            return frame_of(lines(runtime, self._files, settings))

    def count(
        self,
        out: PathLike | None = None,
        *,
        pairs: Pairs | None = None,
        benchmark: Names = (),
        words: Entries | None = None,
        all_pairs: bool = False,
        spans: int | Sequence[int] | None = None,
        sentence_window: int | None = None,
        token_window: int | None = None,
        document_window: bool = False,
        positions: int | None = None,
        within_sentences: bool = False,
        phrases: Entries | None = None,
        group_by: Names = (),
        max_doc_tokens: int | None = None,
        min_count: int | None = None,
        min_pair_count: int | None = None,
        keep_text: bool = False,
        seed: int = 0,
        where: Conditions = (),
        deduplicate: bool = False,
        allow_empty: bool = False,
        partitions: int | None = None,
        overwrite: bool = False,
        reuse: bool = False,
    ) -> Counts:
        """Counts the corpus into `out`, or else into a folder that lasts as long as this process.

        `pairs`, `words` and `phrases` take a file or the entries themselves.

        >>> counts = cooc.Corpus(["Green tea is hot."]).count(pairs=[("tea", "hot")], spans=[5])
        >>> counts.pair("tea", "hot")["f_xy"]
        1
        """
        keywords = dict(locals())
        listed_pairs: list[tuple[str, str]] = []
        listed_words: list[str] = []
        if pairs is not None and not is_path(pairs):
            listed_pairs = checked_pairs(pairs)
            keywords["pairs"] = _IN_MEMORY
        if words is not None and not is_path(words):
            listed_words = checked_words("words", words)
            keywords["words"] = _IN_MEMORY
        settings = self._settings(keywords, CountSettings, phrases=list_file("phrases", phrases))
        require_scope(settings)
        runtime = self._runtime()
        with runtime.working():
            job = CountJob(
                runtime, TextInput.of_anything(runtime, self._documents, settings), listed_pairs, listed_words
            )
            folder = scratch_path("counts") if out is None else runtime.locate(out)
            counted = job.run(Output(folder, "counts", overwrite, [], runtime.notify, reuse))
        return Counts(runtime, StoredCounts.of(counted))

    def phrases(
        self,
        out: PathLike | None = None,
        *,
        max_length: int = 4,
        min_count: int = 5,
        where: Conditions = (),
        deduplicate: bool = False,
        partitions: int | None = None,
        overwrite: bool = False,
        reuse: bool = False,
    ) -> pd.DataFrame:
        """Returns the chosen multi-word terms, the best first. `count(phrases=...)` takes the column `phrase`.

        >>> texts = [f"Cup{n} holds ice cream." for n in range(300)]
        >>> "holds ice cream" in set(cooc.Corpus(texts).phrases().phrase)
        True
        """
        settings = self._settings(locals(), PhraseSettings)
        runtime = self._runtime()
        with runtime.working():
            text = TextInput.of_anything(runtime, self._documents, CountSettings.for_reading(settings))
            folder = scratch_path("phrases") if out is None else runtime.locate(out)
            stored = find_phrases(
                runtime, text, settings, Output(folder, "phrases", overwrite, [], runtime.notify, reuse)
            )
            from cooc.jobs.phrases.scoring import chosen_rows

            chosen = pd.DataFrame(chosen_rows(stored.parts["phrases"]), columns=["phrase", "length", "f", "d", "score"])
        chosen.attrs["file"] = str(stored.folder / CHOSEN)
        return chosen

    def coherence(
        self,
        topics: Any,
        *,
        top_n: int = 10,
        measures: Names | None = None,
        phrases: Entries | None = None,
        where: Conditions = (),
        deduplicate: bool = False,
        partitions: int | None = None,
    ) -> pd.DataFrame:
        """Returns a row for each topic, with its coverage and its coherence.

        `topics` is a file, or lists of words as gensim, scikit-learn or BERTopic give them.

        >>> cooc.Corpus(["Green tea is hot."]).coherence([["tea", "coffee"]]).coverage.tolist()
        [0.5]
        """
        settings = self._settings(locals(), CoherenceSettings, phrases=list_file("phrases", phrases))
        runtime = self._runtime()
        with runtime.working():
            listed = read_topics(runtime.locate_list(topics), runtime.notify) if is_path(topics) else topics_in(topics)
            text = TextInput.of_anything(runtime, self._documents, CountSettings.for_reading(settings))
            rows, _ = coherence(runtime, text, listed, settings)
        return pd.DataFrame(rows).astype(dict.fromkeys(settings.measures, float))

    def __repr__(self) -> str:
        if self._table:
            return f"<cooc.Corpus of the table {self._table}>"
        if is_spark_frame(self._documents):
            return "<cooc.Corpus of a Spark DataFrame>"
        if paths := paths_in(self._documents):
            more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
            return f"<cooc.Corpus of {paths[0]}{more}>"
        return f"<cooc.Corpus of {len(self._documents):,} documents in memory>"

    def _settings(self, keywords: dict[str, Any], kind: type[S], **changes: Any) -> S:
        own = asdict(self._reading) | {"table": self._table}
        return settings_among(own | keywords, kind, where=conditions_of(keywords["where"]), **changes)

    def _runtime(self) -> NotebookRuntime:
        return NotebookRuntime.for_documents(self._documents, self._engine)

    @cached_property
    def _files(self) -> Sequence[PathLike]:
        """The questions about text read files, so documents in memory are written to a temporary one."""
        if self._table or is_spark_frame(self._documents):
            raise CoocError("Lines are read without Spark. Give the files' paths, or a pandas frame.")
        if paths := paths_in(self._documents):
            return paths
        file = scratch_path("documents")
        pq.write_table(table_of(self._documents, self._reading.text_column, fields=None), file.path)
        return [file.path]
