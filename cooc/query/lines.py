"""The lines in which a word or a query's hits stand, from kept text or from the corpus itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from cooc.counts.choice import DEFAULT_WINDOW, choose_view
from cooc.counts.stored import StoredCounts, open_counts
from cooc.counts.text.segment import Segment, segment_parts
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.query.answer import Answer
from cooc.query.concordance.context import Context, contexts_of
from cooc.query.concordance.headline import headline_of
from cooc.query.concordance.kept import on_threads
from cooc.query.concordance.matches import column_of_matches
from cooc.query.concordance.meetings import AtDistance, AtSpan, InBasket, InWindow, Nearness
from cooc.query.concordance.parsing import is_cql, parse_query
from cooc.query.concordance.plain import words_in_a_row
from cooc.query.concordance.search import Fields, Found, Line, Search
from cooc.query.concordance.settings import BY_WORDS, ConcordanceSettings, LineSettings
from cooc.query.concordance.steps import Query, Step, Test, column_of_forms
from cooc.query.words import is_query, query_word
from cooc.store.environment import Environment, PathLike
from cooc.store.location import Location
from cooc.store.manifest import MANIFEST, peek_manifest
from cooc.text.terms import Spelling

_COLUMNS = ("source", "document", "name", "left", "node", "right")


@dataclass(frozen=True)
class Concordance(Answer):
    contexts: list[Context] = field(default_factory=list)  # of each row, with the places of the second word
    fields: list[Fields] = field(default_factory=list)  # of each row's document


def lines(environment: Environment, paths: Sequence[PathLike], settings: LineSettings) -> Concordance:
    """Takes a folder of counts with kept text, or the files of a corpus."""
    locations = [environment.locate(path) for path in paths]
    if not any(map(holds_counts, locations)):
        return _lines_of_corpus(environment, locations, settings)
    if len(locations) > 1:
        raise CoocError("Give either one folder of counts, or the files of a corpus. `merge()` makes one of several.")
    counts = open_counts(locations[0], environment.notify)
    for name in LineSettings.options().keys() - ConcordanceSettings.options().keys():
        if getattr(settings, name) not in (getattr(LineSettings, name), getattr(counts.settings, name)):
            raise CoocError(f"{counts.folder} has its text as it was counted, which `{name}` cannot change. Drop it.")
    return lines_of_counts(counts, settings)


def lines_of_counts(counts: StoredCounts, settings: ConcordanceSettings) -> Concordance:
    """Returns lines of the kept text. With `near`, they are the ones that a look-up of the pair has counted."""
    if not counts.has_kept_text:
        raise CoocError(f"{counts.folder} has no text. Count with `keep_text=True`, or give the corpus in its place.")
    counts.require_text()
    chosen = counts.where(settings.where).chosen
    if settings.word is None:
        query = parse_query(str(settings.query), counts.spelling)
    else:
        query = _as_counted(counts, settings.word, is_paired=bool(settings.near))
    near = None
    if settings.near:
        near = _as_counted(counts, settings.near, is_paired=True, is_partner=True), _nearness_in(counts, settings)
    settings = replace(settings, word=_lemma_of(counts, settings.word), near=_lemma_of(counts, settings.near))
    search = _search_for(settings, counts.spelling, query, near, counts.settings.within_sentences)

    groups = _fields_of_groups(counts, settings.sort)
    parts = segment_parts(counts)
    found = Found()
    for more in on_threads(lambda at: search.in_segment(Segment(*parts[at]), at, groups, chosen), range(len(parts))):
        search.add(found, more)
    found.lines = search.shown_among(found.lines)

    def contexts_in(own: list[Line]) -> list[Context]:
        return list(contexts_of(Segment(*parts[own[0].segment]), [line.hit for line in own], settings))

    as_stored = sorted(range(len(found.lines)), key=lambda at: (found.lines[at].segment, found.lines[at].hit.document))
    by_segment = groupby((found.lines[at] for at in as_stored), key=lambda line: line.segment)
    read = (context for some in on_threads(contexts_in, (list(own) for _, own in by_segment)) for context in some)
    contexts = dict(zip(as_stored, read, strict=True))
    return _answer(search, found, [contexts[at] for at in range(len(contexts))], is_complete=True)


def _lines_of_corpus(environment: Environment, locations: list[Location], settings: LineSettings) -> Concordance:
    # Deferred: kept text needs neither the readers nor the compiler.
    from cooc.corpus.survey import survey, with_tokenizer
    from cooc.lists.metadata import files_with_fields
    from cooc.lists.readers import read_phrases
    from cooc.query.concordance.files import FileSearch

    files = survey(locations, settings, environment.notify)
    settings = with_tokenizer(settings, files)
    spelling = settings.spelling
    if settings.phrases:
        phrases = read_phrases(environment.locate_list(settings.phrases), spelling, environment.notify)
    else:
        phrases = _joined_phrases_among([settings.word, settings.near], spelling)
    spelling = replace(spelling, phrases=frozenset(phrases))
    query = parse_query(str(settings.query), spelling) if settings.word is None else _as_typed(settings.word, spelling)
    near = None
    if settings.near:
        nearness = _named_nearness(settings, settings.within_sentences, max_doc_tokens=None)
        if nearness is None and settings.format == "baskets":
            nearness = InBasket()
        usual = InWindow(DEFAULT_WINDOW, DEFAULT_WINDOW, settings.within_sentences)
        near = _as_typed(settings.near, spelling), nearness or usual
    search = _search_for(settings, spelling, query, near, settings.within_sentences)
    return _answer(search, *FileSearch(search, settings, spelling).run(files_with_fields(environment, files, settings)))


def _joined_phrases_among(entries: Sequence[str | None], spelling: Spelling) -> list[str]:
    """A count's `health_care` is "health care" in its corpus, so such a word is joined as if it were listed."""
    if not spelling.has_word_boundaries:  # runs of letters end at `_` anyway
        return []
    joined = [entry for entry in entries if entry and re.fullmatch(r"[^\W_]+(_[^\W_]+)+", entry)]
    return [spelling.term(entry.replace("_", " ")) for entry in joined]


def holds_counts(location: Location) -> bool:
    entry = location.stat()
    manifest = peek_manifest(location) if entry and entry.is_folder and (location / MANIFEST).exists() else None
    return manifest is not None and manifest.get("kind") == "counts"


def _as_typed(entry: str, spelling: Spelling) -> Query:
    """Returns the query for a word or a phrase. Where a token may hold any sign, none but a wildcard is special."""
    has_query_syntax = not spelling.on_whitespace and (is_cql(entry) or "|" in entry)
    words = None if has_query_syntax else words_in_a_row(entry, spelling)
    return words or parse_query(entry, spelling)


def _as_counted(counts: StoredCounts, entry: str, is_paired: bool, is_partner: bool = False) -> Query:
    """Returns the query for what a look-up takes the entry for. The count of a pair lacks its words' rarest forms."""
    if is_query(counts, entry):
        return parse_query(entry, counts.spelling)
    word = query_word(counts, entry, is_partner)
    if not word.name:
        return _as_typed(entry, counts.spelling)
    return (Step(Test("word", frozenset(word.forms if is_paired else word.all_forms))),)


def _lemma_of(counts: StoredCounts, entry: str | None) -> str | None:
    """Returns what the headline has to call an entry, since the hits of `better` are those of `good`."""
    if entry is None or not counts.spelling.lemma_language or is_query(counts, entry):
        return entry
    return query_word(counts, entry).name or entry


def _named_nearness(
    settings: ConcordanceSettings, within_sentences: bool, max_doc_tokens: int | None
) -> Nearness | None:
    if settings.window:
        return InWindow(settings.window[0], settings.window[-1], within_sentences)
    if settings.distance:
        return AtDistance(settings.distance, within_sentences)
    return AtSpan(settings.span, max_doc_tokens) if settings.span else None


def _nearness_in(counts: StoredCounts, settings: ConcordanceSettings) -> Nearness:
    """Returns the window or the span that is named, or else the one that a look-up would use."""
    within_sentences, max_doc_tokens = counts.settings.within_sentences, counts.settings.max_doc_tokens
    if counts.settings.has_baskets:
        for name in ("window", "span", "distance"):
            if getattr(settings, name):
                raise CoocError(f"A basket's items have no order, so baskets are counted whole. Drop `{name}`.")
        return InBasket()
    if named := _named_nearness(settings, within_sentences, max_doc_tokens):
        return named
    view = choose_view(counts, ViewSettings())
    if view.window:
        return InWindow(view.window.left, view.window.right, within_sentences)
    return AtSpan(view.default_span, max_doc_tokens)


def _search_for(
    settings: ConcordanceSettings,
    spelling: Spelling,
    query: Query,
    near: tuple[Query, Nearness] | None,
    within_sentences: bool,
) -> Search:
    if near and isinstance(near[1], AtSpan):  # spans know no sentences
        within_sentences = False
    columns = column_of_forms(spelling), column_of_matches(settings.query or "", spelling)
    return Search(settings, query, near, within_sentences, *columns)


def _fields_of_groups(counts: StoredCounts, sort: str | None) -> list[Fields]:
    """Returns each group's fields, and among them the one to sort by as it was named."""
    is_by_field = sort is not None and sort not in BY_WORDS
    if not counts.has("groups"):
        if is_by_field:
            raise CoocError(
                f"`sort` takes left, right, node, or a field of `group_by`, of which {counts.folder} has none."
            )
        return [{}]
    columns = dict(counts.groups.fields)
    if is_by_field:
        try:
            columns[str(sort)] = counts.groups.values_of(str(sort))
        except CoocError as error:
            raise CoocError(f"`sort` takes left, right, node, or a field. {error}") from None
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _answer(search: Search, found: Found, contexts: list[Context], is_complete: bool) -> Concordance:
    sort = search.settings.sort
    columns = list(_COLUMNS)
    rows = []
    for line, context in zip(found.lines, contexts, strict=True):
        values = (line.source, line.number, context.name, context.left, context.node, context.right)
        rows.append(dict(zip(_COLUMNS, values, strict=True)))
    if sort and sort not in BY_WORDS:
        columns.append(f"{sort}_value" if sort in _COLUMNS else sort)
        for row, line in zip(rows, found.lines, strict=True):
            row[columns[-1]] = line.fields[sort]
    totals = {"hits": found.hits, "documents": found.documents}
    if search.near:
        totals["cooccurrences"] = found.cooccurrences
    totals["total_rows"] = min(found.hits, search.settings.sample or found.hits)
    about = totals if is_complete else dict.fromkeys(totals)
    headline = headline_of(search, found, is_complete)
    return Concordance(columns, rows, headline, about, contexts=contexts, fields=[line.fields for line in found.lines])
