"""The corpus that a job is given, as files, as a DataFrame or in memory. Every job that reads text starts here."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cooc.corpus.source import Source, choose_text_column
from cooc.corpus.survey import CorpusFile, survey, tell_notices, with_tokenizer
from cooc.counts.settings import CountSettings
from cooc.engine.runtime import Runtime, is_spark_frame
from cooc.errors import CoocError, Notify, suggest
from cooc.lists.metadata import files_with_fields
from cooc.lists.readers import read_phrases
from cooc.store.environment import PathLike
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import Manifest
from cooc.text.terms import TOKEN_RULES, Spelling

if TYPE_CHECKING:
    from cooc.corpus.plan import Corpus
    from cooc.scan.task import Summary


@dataclass(frozen=True)
class TextInput:
    settings: CountSettings  # with its tokenizer and its defaults settled
    spelling: Spelling
    files: list[CorpusFile]
    locations: list[Location]  # all that is read, which no output may overlap
    corpus: Callable[[], "Corpus"]

    @classmethod
    def of_files(cls, runtime: Runtime, paths: Sequence[PathLike], settings: CountSettings) -> "TextInput":
        locations = [runtime.locate(path) for path in paths]
        with runtime.step("Looking at the files"):
            files = survey(locations, settings, runtime.notify)
        settings = with_tokenizer(settings, files).with_defaults()
        if settings.group_by:
            files = files_with_fields(runtime, files, settings)

        def corpus() -> "Corpus":
            from cooc.corpus.plan import corpus_of_files

            return corpus_of_files(runtime.engine, files, settings, settings.group_by, settings.partitions)

        # A file may be a link that leads into the output, so each is checked for an overlap too.
        local_files = [file.entry.location for file in files if isinstance(file.entry.location, LocalPath)]
        return cls._with_lists(runtime, settings, files, [*locations, *local_files], corpus)

    @classmethod
    def of_frame(cls, runtime: Runtime, frame: Any, settings: CountSettings) -> "TextInput":
        from cooc.corpus.plan import corpus_of_frame

        if runtime.settings.engine == "process":
            raise CoocError("Only Spark counts a Spark DataFrame. Drop `engine='process'`.")
        _refuse_file_settings(settings)
        engine = runtime.spark_engine
        lists = engine.token_columns(frame)
        column = choose_text_column(
            "The DataFrame", frame.columns, engine.text_columns(frame), settings.text_column, lists
        )
        settings = _with_tokenizer_for(settings, has_tokens=column in lists).with_defaults()
        if absent := [name for name in settings.group_by if name not in frame.columns]:
            raise CoocError(
                f"The DataFrame has no column {absent[0]!r} to group by. {suggest(absent[0], frame.columns)}"
            )
        corpus = corpus_of_frame(engine, frame, column, settings.group_by, settings.partitions, settings.keep_markup)
        read_from = [runtime.locate(file) for file in engine.input_files(frame) if runtime.can_reach(file)]
        return cls._with_lists(runtime, settings, [], read_from, lambda: corpus)

    @classmethod
    def of_anything(cls, runtime: Runtime, documents: Any, settings: CountSettings) -> "TextInput":
        """Takes paths, a list of texts or of token lists, or a pandas or Spark DataFrame."""
        from cooc.corpus.memory import paths_in, table_of
        from cooc.corpus.plan import corpus_of_table

        if is_spark_frame(documents):
            return cls.of_frame(runtime, documents, settings)
        if paths := paths_in(documents):
            return cls.of_files(runtime, paths, settings)
        _refuse_file_settings(settings)
        table = table_of(documents, settings.text_column, settings.group_by)
        settings = replace(settings, text_column=table.column_names[0])
        settings = _with_tokenizer_for(settings, has_tokens=pa.types.is_nested(table.column(0).type)).with_defaults()
        return cls._with_lists(
            runtime,
            settings,
            [],
            [],
            lambda: corpus_of_table(runtime.engine, table, settings.partitions, settings.keep_markup),
        )

    @classmethod
    def _with_lists(
        cls,
        runtime: Runtime,
        settings: CountSettings,
        files: list[CorpusFile],
        locations: list[Location],
        corpus: Callable[[], "Corpus"],
    ) -> "TextInput":
        spelling = settings.spelling
        if settings.phrases:
            if spelling.has_items:
                raise CoocError("`phrases` joins words of running text, and these tokens are final. Drop it.")
            phrases = read_phrases(runtime.locate_list(settings.phrases), spelling, runtime.notify)
            spelling = replace(spelling, phrases=frozenset(phrases))
        lists = [runtime.locate_list(path) for path in (settings.phrases, settings.metadata) if path]
        return cls(settings, spelling, files, [*locations, *lists], corpus)

    def require_fields(self, seen: set[str]) -> None:
        """Refuses a field of `group_by` that no document had. `seen` holds those that some document had."""
        if absent := [name for name in self.settings.group_by if name not in seen]:
            from cooc.corpus.preview import field_names

            known = field_names(next(file for file in self.files if file.source), self.settings)
            raise CoocError(
                f"No document has the field {absent[0]!r}. The first have {', '.join(known) or 'none'}. "
                "`path_pattern` and `metadata` supply others."
            )

    def described(self, summary: "Summary", notify: Notify) -> Manifest:
        """Returns what a manifest says about this text, and passes on the notices about how it was read."""
        sources = [file.source or summary.sources[file.entry.location.uri] for file in self.files]
        examined_by_tasks = [source for source, file in zip(sources, self.files, strict=True) if not file.source]
        tell_notices(examined_by_tasks, notify)
        return {
            "totals": {name: summary.totals[name] or None for name in ("tokens", "documents", "windows")},
            "settings": {"scope": self.settings.scope.name, **asdict(self.settings)},
            "token_rules": TOKEN_RULES,
            "skipped": _reasons(summary.tally, "_skipped"),
            "repaired": _reasons(summary.tally, "_repaired"),
            "inputs": list(map(_described, self.files, sources)),
        }


def _refuse_file_settings(settings: CountSettings) -> None:
    for name, declared in settings.options().items():
        if declared.needs_files and getattr(settings, name) != getattr(CountSettings, name):
            raise CoocError(f"`{name}` is for files, not for a DataFrame. Drop it, or give the files' paths.")


def _with_tokenizer_for(settings: CountSettings, has_tokens: bool) -> CountSettings:
    """Settles the tokenizer for a column of texts, or of lists of tokens."""
    if settings.tokenizer == "tagger" or (settings.tokenizer == "items" and not has_tokens):
        raise CoocError(
            f"The tokenizer {settings.tokenizer!r} needs vertical or CoNLL-U files, or lists of tokens. "
            "For tokenized text, use 'whitespace'."
        )
    if settings.tokenizer == "auto":
        return replace(settings, tokenizer="items" if has_tokens else "unicode")
    return settings


def _described(file: CorpusFile, source: Source) -> dict[str, Any]:
    how_read = {name: getattr(source, name) for name in ("format", "compression", "encoding")}
    return {"uri": file.entry.location.uri, "size": file.entry.size, "modified": file.entry.modified, **how_read}


def _reasons(tally: Counter[str], suffix: str) -> dict[str, int]:
    return {reason.removesuffix(suffix): n for reason, n in sorted(tally.items()) if n and reason.endswith(suffix)}
