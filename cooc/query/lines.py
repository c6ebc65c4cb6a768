"""The lines in which a word or a query's hits stand, from kept text or from the corpus itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from cooc.counts.choice import DEFAULT_WINDOW, choose_view
from cooc.counts.groups import column_of_field
from cooc.counts.settings import meaningless_for_baskets
from cooc.counts.stored import StoredCounts, open_counts
from cooc.counts.text.segment import Segment, segment_parts
from cooc.counts.text.tables import SegmentParts
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.query.answer import Answer
from cooc.query.concordance.context import Context, contexts_of
from cooc.query.concordance.headline import headline_of
from cooc.query.concordance.kept import on_threads
from cooc.query.concordance.matches import column_of_matches
from cooc.query.concordance.meetings import AtDistance, AtSpan, InBasket, InWindow, Nearness
from cooc.query.concordance.parsing import has_query_syntax, parse_query
from cooc.query.concordance.plain import words_in_a_row
from cooc.query.concordance.search import Fields, Found, Line, Search
from cooc.query.concordance.settings import ConcordanceSettings, LineSettings
from cooc.query.concordance.steps import Query, column_of_forms, one_token_among
from cooc.query.tags import hint_on_tagged_word, hint_on_tags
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
    sorted_by_field: str | None = None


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
        name, query = _as_counted(counts, settings.word, is_paired=bool(settings.near))
        settings = replace(settings, word=name)
    near = None
    if settings.near:
        name, partner = _as_counted(counts, settings.near, is_paired=True, is_partner=True)
        settings = replace(settings, near=name)
        near = partner, _nearness_in(counts, settings)
    search = _search_for(settings, counts.spelling, query, near, counts.settings.within_sentences)

    groups = _fields_of_groups(counts, settings.field_to_sort_by)
    parts = segment_parts(counts)
    found = Found()
    for more in on_threads(lambda at: search.in_segment(Segment(*parts[at]), at, groups, chosen), range(len(parts))):
        search.add(found, more)
    found.lines = search.shown_among(found.lines)
    answer = _answer(search, found, _contexts_of_lines(found.lines, parts, settings), list(groups[0]), is_complete=True)
    if not found.hits:
        hint = hint_on_tags(counts, query) or hint_on_tagged_word(counts, settings.word or "")
        return replace(answer, headline=answer.headline + hint)
    return answer


def _contexts_of_lines(shown: list[Line], parts: list[SegmentParts], settings: ConcordanceSettings) -> list[Context]:
    """Returns the context of each line. They are read in the order of the text, so that no part of it is read twice."""

    def contexts_in_segment(places: list[int]) -> dict[int, Context]:
        segment = Segment(*parts[shown[places[0]].segment])
        return dict(zip(places, contexts_of(segment, [shown[at].hit for at in places], settings), strict=True))

    as_stored = sorted(range(len(shown)), key=lambda at: (shown[at].segment, shown[at].hit.document))
    by_segment = [list(places) for _, places in groupby(as_stored, key=lambda at: shown[at].segment)]
    contexts: dict[int, Context] = {}
    for more in on_threads(contexts_in_segment, by_segment):
        contexts |= more
    return [contexts[at] for at in range(len(shown))]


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
    found, contexts, is_complete = FileSearch(search, settings, spelling).run(
        files_with_fields(environment, files, settings)
    )
    return _answer(search, found, contexts, settings.fields_to_sort_by, is_complete)


def _joined_phrases_among(entries: Sequence[str | None], spelling: Spelling) -> list[str]:
    """A count's `health_care` is "health care" in its corpus, so such a word is joined as if it were listed."""
    if not spelling.has_word_boundaries:  # runs of letters end at `_` anyway, and given tokens are taken as they are
        return []
    words = [word for entry in entries if entry for word in spelling.words(entry)]
    terms = [spelling.term(reading) for word in words for reading in spelling.readings(word)]
    return list(filter(spelling.is_phrase, terms))


def holds_counts(location: Location) -> bool:
    entry = location.stat()
    manifest = peek_manifest(location) if entry and entry.is_folder and (location / MANIFEST).exists() else None
    return manifest is not None and manifest.get("kind") == "counts"


def _as_typed(entry: str, spelling: Spelling) -> Query:
    """Returns the query for a word or a phrase. Where a token may hold any sign, none but a wildcard is special."""
    if has_query_syntax(entry) and not spelling.on_whitespace:
        return parse_query(entry, spelling)
    return words_in_a_row(entry, spelling) or parse_query(entry, spelling)  # which says why it has no word


def _as_counted(counts: StoredCounts, entry: str, is_paired: bool, is_partner: bool = False) -> tuple[str, Query]:
    """Returns what the headline calls the entry, and the query for what a look-up takes it for."""
    if is_query(counts, entry):
        return entry, parse_query(entry, counts.spelling)
    word = query_word(counts, entry, is_partner)
    if not word.name:
        return entry, _as_typed(entry, counts.spelling)
    name = word.name if counts.spelling.lemma_language else entry  # the hits of `better` are those of `good`
    forms = word.forms if is_paired else word.all_forms  # the count of a pair lacks its words' rarest forms
    return name, one_token_among("word", forms)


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
                raise meaningless_for_baskets(name)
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


def _fields_of_groups(counts: StoredCounts, to_sort_by: str | None) -> list[Fields]:
    """Returns each group's fields, and among them the one to sort by as it was named."""
    if not counts.has("groups"):
        if to_sort_by:
            raise CoocError(
                f"`sort` takes left, right, node, or a field of `group_by`, of which {counts.folder} has none."
            )
        return [{}]
    columns = dict(counts.groups.fields)
    if to_sort_by:
        try:
            columns[to_sort_by] = counts.groups.values_of(to_sort_by)
        except CoocError as error:
            raise CoocError(f"`sort` takes left, right, node, or a field. {error}") from None
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _answer(
    search: Search, found: Found, contexts: list[Context], fields: Sequence[str], is_complete: bool
) -> Concordance:
    field_columns = [column_of_field(name, _COLUMNS) for name in fields]
    columns = [*_COLUMNS, *field_columns]
    rows = []
    for line, context in zip(found.lines, contexts, strict=True):
        values = [line.source, line.number, context.name, context.left, context.node, context.right]
        rows.append(dict(zip(columns, [*values, *(line.fields[name] for name in fields)], strict=True)))
    totals = {"hits": found.hits, "documents": found.documents}
    if search.near:
        totals["cooccurrences"] = found.cooccurrences
    totals["total_rows"] = min(found.hits, search.settings.sample or found.hits)
    about = totals if is_complete else dict.fromkeys(totals)
    return Concordance(
        columns,
        rows,
        headline_of(search, found, is_complete),
        about,
        field_columns=field_columns,
        contexts=contexts,
        fields=[line.fields for line in found.lines],
        sorted_by_field=search.settings.field_to_sort_by,
    )
