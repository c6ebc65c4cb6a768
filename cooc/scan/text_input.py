"""The corpus that a job is given: files, a table, a DataFrame or texts. Every job that reads text starts here."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cooc.corpus.fields import partitions_of
from cooc.corpus.source import Source, choose_text_column
from cooc.corpus.survey import CorpusFile, tell_notices, with_tokenizer
from cooc.counts.conditions import condition_for, field_of
from cooc.counts.document_filter import (
    UNCHOSEN,
    DocumentFilter,
    SeenValues,
    is_mistyped,
    nothing_chosen,
    require_fields,
)
from cooc.counts.settings import CountSettings
from cooc.engine.runtime import Runtime, is_spark_frame
from cooc.errors import CoocError, Notify
from cooc.lists.readers import read_phrases
from cooc.scan.pruning import chosen_files, pruned_frame
from cooc.store.environment import PathLike
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import Manifest, fingerprint_of
from cooc.store.output import Output
from cooc.text.documents import NAMING_FIELDS
from cooc.text.libraries import library_versions
from cooc.text.terms import Spelling

if TYPE_CHECKING:
    from cooc.corpus.plan import Corpus
    from cooc.scan.task import Summary


@dataclass(frozen=True)
class TextInput:
    settings: CountSettings  # with its tokenizer and its defaults settled
    spelling: Spelling
    corpus: Callable[[], "Corpus"]
    field_names: Callable[[], Sequence[str]]  # of the first documents
    digest: Callable[[], object] | None = None  # of text that is not in files, and so has to be read for that
    files: list[CorpusFile] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)  # all that is read, which no output may overlap
    conditions: list[str] = field(default_factory=list)  # that the whole text meets, by `where` or by its folder
    pruned_values: SeenValues = field(default_factory=dict)  # of the partitions that are not opened
    metadata_uri: str | None = None  # by which that table is found again from another folder

    @classmethod
    def of_inputs(cls, runtime: Runtime, paths: Sequence[PathLike], settings: CountSettings) -> "TextInput":
        """Takes the paths of files and folders, or else the table that the settings name."""
        if bool(paths) == bool(settings.table):
            raise CoocError("Give the corpus either as files and folders, or as a `table`.")
        if paths:
            return cls._of_files(runtime, paths, settings)
        _require_spark(runtime, "a `table`")
        return cls._of_frame(runtime, runtime.catalog_table(str(settings.table)), settings)

    @classmethod
    def of_anything(cls, runtime: Runtime, documents: Any, settings: CountSettings) -> "TextInput":
        """Takes paths, a list of texts or of token lists, a pandas or Spark DataFrame, or None for a table."""
        from cooc.corpus.memory import paths_in

        if documents is None:
            return cls.of_inputs(runtime, [], settings)
        if is_spark_frame(documents):
            _require_spark(runtime, "a Spark DataFrame")
            return cls._of_frame(runtime, documents, settings)
        if paths := paths_in(documents):
            return cls._of_files(runtime, paths, settings)
        return cls._of_memory(runtime, documents, settings)

    @classmethod
    def _of_files(cls, runtime: Runtime, paths: Sequence[PathLike], settings: CountSettings) -> "TextInput":
        locations = [runtime.locate(path) for path in paths]
        chooser = DocumentFilter(settings.where, settings.date_format)
        with runtime.step("Looking at the files"):
            files = chosen_files(runtime, locations, settings, chooser)
        settings = with_tokenizer(settings, files).with_defaults()

        def corpus() -> "Corpus":
            from cooc.corpus.plan import corpus_of_files

            fields = settings.fields + NAMING_FIELDS if settings.keep_text else settings.fields
            return corpus_of_files(runtime.engine, files, settings, fields, settings.partitions)

        def field_names() -> list[str]:
            from cooc.corpus import preview

            return preview.field_names(next(file for file in files if file.source), settings)

        conditions = [*settings.where, *_conditions_of_folders(locations)]
        # A file may be a link that leads into the output, so each is checked for an overlap too.
        locations += [file.entry.location for file in files if isinstance(file.entry.location, LocalPath)]
        text = cls(settings, settings.spelling, corpus, field_names, None, files, locations, conditions)
        return replace(text, pruned_values=chooser.seen_values)._with_lists(runtime)

    @classmethod
    def _of_frame(cls, runtime: Runtime, frame: Any, settings: CountSettings) -> "TextInput":
        from cooc.corpus.memory import columns_for
        from cooc.corpus.plan import corpus_of_frame

        _refuse_file_settings(settings)
        engine = runtime.spark_engine
        name = f"The table {settings.table}" if settings.table else "The DataFrame"
        lists = engine.token_columns(frame)
        column = choose_text_column(name, frame.columns, engine.text_columns(frame), settings.text_column, lists)
        settings = _with_tokenizer_for(settings, has_tokens=column in lists).with_defaults()
        fields = columns_for(_fields_among(frame.columns, settings), frame.columns, name)

        files = engine.input_files(frame)
        chooser = DocumentFilter(settings.where, settings.date_format)
        if settings.where:
            frame = pruned_frame(engine, frame, files, settings.where, chooser)
        corpus = corpus_of_frame(engine, frame, column, fields, settings.partitions, settings.keep_markup)
        digest = partial(engine.digest_of, frame, [column, *fields])
        read_from = [runtime.locate(file) for file in files if runtime.can_reach(file)]
        text = cls(settings, settings.spelling, lambda: corpus, lambda: frame.columns, digest, [], read_from)
        return replace(text, conditions=list(settings.where), pruned_values=chooser.seen_values)._with_lists(runtime)

    @classmethod
    def _of_memory(cls, runtime: Runtime, documents: Any, settings: CountSettings) -> "TextInput":
        from cooc.corpus.memory import table_of
        from cooc.corpus.plan import corpus_of_table

        _refuse_file_settings(settings)
        table = table_of(documents, settings.text_column, _fields_among(getattr(documents, "columns", ()), settings))
        settings = replace(settings, text_column=table.column_names[0])
        settings = _with_tokenizer_for(settings, has_tokens=pa.types.is_nested(table.column(0).type)).with_defaults()

        def corpus() -> "Corpus":
            return corpus_of_table(runtime.engine, table, settings.partitions, settings.keep_markup)

        def digest() -> str:
            return hashlib.sha256(ascii(table.to_pydict()).encode()).hexdigest()

        text = cls(settings, settings.spelling, corpus, lambda: table.column_names, digest)
        return replace(text, conditions=list(settings.where))._with_lists(runtime)

    def _with_lists(self, runtime: Runtime) -> "TextInput":
        settings, spelling = self.settings, self.spelling
        if settings.phrases:
            if spelling.has_items:
                raise CoocError("`phrases` joins words of running text, and these tokens are final. Drop it.")
            phrases = read_phrases(runtime.locate_list(settings.phrases), spelling, runtime.notify)
            spelling = replace(spelling, phrases=frozenset(phrases))
        lists = [runtime.locate_list(path) for path in (settings.phrases, settings.metadata) if path]
        metadata_uri = runtime.locate_list(settings.metadata).uri if settings.metadata else None
        return replace(self, spelling=spelling, locations=[*self.locations, *lists], metadata_uri=metadata_uri)

    def fingerprint(self, output: Output, *ingredients: object) -> str | None:
        """Returns a digest of the text and of all else that decides an output.

        Files are known by their listing. Any other text has to be read, which is done only for `reuse`.
        """
        if self.digest is None:
            text: object = [
                (entry.location.uri, entry.size, entry.modified, *fields) for entry, _, *fields in self.files
            ]
        elif output.may_be_reused:
            text = self.digest()
        else:
            return None
        return fingerprint_of([text, sorted(self.spelling.phrases), *ingredients])

    def require_fields(self, summary: "Summary") -> None:
        """Refuses a field that no document had. Those to group by were looked for only if `where` took a document."""
        seen = {**self.pruned_values, **summary.seen_values}
        if summary.totals["tokens"]:
            require_fields(self.settings.fields, seen, self.field_names)
        elif summary.tally[UNCHOSEN]:
            require_fields([field_of(condition) for condition in self.settings.where], seen, self.field_names)

    def why_empty(self, summary: "Summary") -> str:
        """Says why nothing was counted. It raises an error where that can only be a slip."""
        seen = {**self.pruned_values, **summary.seen_values}
        if is_mistyped(self.settings.where, seen, self.settings.date_format):
            raise CoocError(nothing_chosen(self.settings.where, seen))
        if self.settings.where and seen and not summary.tally["empty_documents_skipped"]:
            return nothing_chosen(self.settings.where, seen)
        facts = ["it has no tokens" if self.files or self.digest else "it has no files"]
        for reason, times in summary.tally.items():
            if times > 0:
                facts.append(f"{reason.replace('_', ' ')}: {times:,}")
        return f"The corpus is empty: {'; '.join(facts)}. `inspect()` shows what is read."

    def described(self, summary: "Summary", notify: Notify) -> Manifest:
        """Returns what a manifest says about this text, and passes on the notices about how it was read."""
        sources = [file.source or summary.sources[file.entry.location.uri] for file in self.files]
        examined_by_tasks = [source for source, file in zip(sources, self.files, strict=True) if not file.source]
        tell_notices(examined_by_tasks, notify)
        return {
            "totals": {
                "tokens": summary.totals["tokens"],
                "documents": summary.totals["documents"],
                "windows": summary.totals["windows"] if self.settings.sliding_window else None,
            },
            "settings": {"scope": self.settings.scope.name, **asdict(self.settings)},
            "token_rules": self.spelling.rules,
            "libraries": library_versions(self.spelling),
            "skipped": _reasons(summary.tally, "_skipped"),
            "repaired": _reasons(summary.tally, "_repaired"),
            "metadata_uri": self.metadata_uri,
            "inputs": list(map(_described, self.files, sources)),
        }


def _conditions_of_folders(inputs: Sequence[Location]) -> list[str]:
    """Returns the conditions that say which partitions the inputs are, such as dt=2026-12-01,2026-12-02."""
    partitions = [partitions_of(location.uri) for location in inputs]
    names = [name for name in partitions[0] if all(name in partition for partition in partitions)]
    return [condition_for(name, *dict.fromkeys(partition[name] for partition in partitions)) for name in names]


def _fields_among(columns: Collection[str], settings: CountSettings) -> tuple[str, ...]:
    """Returns the fields to take from a frame: those that the settings name, and for kept text the documents' names."""
    if not settings.keep_text:
        return settings.fields
    return (*settings.fields, *(name for name in NAMING_FIELDS if name in columns and name != settings.text_column))


def _require_spark(runtime: Runtime, what: str) -> None:
    if runtime.settings.engine == "process":
        raise CoocError(f"Only Spark counts {what}. Drop `engine='process'`.")


def _refuse_file_settings(settings: CountSettings) -> None:
    for name, declared in settings.options().items():
        if declared.needs_files and getattr(settings, name) != getattr(CountSettings, name):
            raise CoocError(
                f"`{name}` is for files, not for a table or a DataFrame. Drop it, or give the files' paths."
            )
    if settings.lemma and not settings.language:
        raise CoocError("`lemma` needs the language of these texts. Name it, as in `language='en'`.")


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
