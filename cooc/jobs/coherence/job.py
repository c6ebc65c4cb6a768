"""The coherence job from end to end. One reading of the corpus serves all measures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from cooc.counts.settings import CountSettings
from cooc.engine.runtime import Runtime
from cooc.jobs.coherence.settings import CoherenceSettings
from cooc.lists.topics.files import read_topics
from cooc.lists.topics.topic import OUTLIERS, Topics
from cooc.measures.coherence import WIDTHS, TopicWindows
from cooc.scan.text_input import TextInput
from cooc.store.environment import PathLike
from cooc.store.manifest import Manifest
from cooc.store.output import Output
from cooc.store.stored import Stored
from cooc.text.output import to_csv
from cooc.text.terms import Spelling

if TYPE_CHECKING:
    from cooc.scan.task import Summary

RESULT = "coherence.csv"
_NAMED_WORDS = 20


def coherence_of_files(
    runtime: Runtime,
    inputs: Sequence[PathLike],
    topics: PathLike,
    out: PathLike,
    settings: CoherenceSettings,
    overwrite: bool,
    reuse: bool,
) -> Stored:
    """Writes the coherence of each topic in a file as coherence.csv."""
    file = runtime.locate_list(topics)
    output = Output(
        runtime.locate(out), "coherence", overwrite, [file, *map(runtime.locate, inputs)], runtime.notify, reuse
    )
    listed = read_topics(file, runtime.notify)
    text = TextInput.of_inputs(runtime, inputs, CountSettings.for_reading(settings))
    output.refuse_overlap(text.locations)
    fingerprint = text.fingerprint(output, replace(settings, partitions=None), listed)
    if earlier := output.up_to_date(fingerprint):
        return earlier
    with output.draft() as draft:
        rows, content = coherence(runtime, text, listed, settings)
        table = to_csv(list(rows[0]), [list(row.values()) for row in rows])
        draft.files[RESULT] = table.encode(errors="replace")
        return draft.finish(content | {"fingerprint": fingerprint})


def coherence(
    runtime: Runtime, text: TextInput, topics: Topics, settings: CoherenceSettings
) -> tuple[list[dict[str, Any]], Manifest]:
    """Returns a row for each topic, and what a manifest says of them."""
    given = [topic[: settings.top_n] for topic in topics]
    readings = {word: _readings(word, text.spelling) for topic in given for word in topic}
    sought = [list(dict.fromkeys(term for word in topic for term in readings[word])) for topic in given]
    windows, summary = _count_windows(runtime, text, sought, settings.measures)
    term_of = {word: _first_known(terms, windows) for word, terms in readings.items()}
    terms = [list(dict.fromkeys(term_of[word] for word in topic)) for topic in given]

    all_terms = dict.fromkeys(term for topic in terms for term in topic)
    lacking = [term for term in all_terms if term not in windows.known]
    if lacking:
        runtime.notify(_notice_of(lacking))
    if OUTLIERS in topics.ids:
        runtime.notify(
            f"Topic {OUTLIERS} holds a model's outliers, so it has no coherence and is left out of the means."
        )

    rows = []
    for words, topic, topic_id in zip_longest(given, terms, topics.ids):
        row: dict[str, Any] = {"topic": " ".join(words), "coverage": windows.coverage(topic)}
        for measure in settings.measures:
            row[measure] = None if topic_id == OUTLIERS else windows.coherence(measure, topic)
        if topic_id is not None:
            row["id"] = int(topic_id) if re.fullmatch(r"-?\d{1,18}", topic_id) else topic_id
        rows.append(row)
    content = {
        "measures": settings.measures,
        "top_n": settings.top_n,
        "topics": len(rows) - topics.ids.count(OUTLIERS),
        "means": {measure: _mean_of(measure, rows) for measure in settings.measures},
        "lacking_words": lacking,
    }
    return rows, text.described(summary, runtime.notify) | content


def _readings(word: str, spelling: Spelling) -> list[str]:
    """Returns the terms that a topic's word may stand for. A model's `health_care` is one token, or else a phrase."""
    return [spelling.whole_term(reading) for reading in spelling.readings(word)]


def _first_known(terms: list[str], windows: TopicWindows) -> str:
    return next((term for term in terms if term in windows.known), terms[0])


def _count_windows(
    runtime: Runtime, text: TextInput, topics: list[list[str]], measures: Sequence[str]
) -> tuple[TopicWindows, "Summary"]:
    from cooc.scan import first_pass
    from cooc.scan.task import CHUNK_TOKENS, Scan
    from cooc.scan.topic_windows import TopicCounter

    counter = TopicCounter(topics, sorted({WIDTHS[measure] for measure in measures}), text.spelling.separator)
    scan = Scan(
        text.settings,
        text.spelling,
        CHUNK_TOKENS,
        word_buckets=0,
        topics=counter,
        keeps_chunks=False,
        marks_sentences=counter.has_phrases,
    )
    with first_pass.scanned(runtime, text, text.corpus(), scan) as (blocks, summary):
        return TopicWindows(first_pass.topic_table(blocks, counter)), summary


def _notice_of(lacking: list[str]) -> str:
    named = lacking[:_NAMED_WORDS]
    if len(lacking) > _NAMED_WORDS:
        named.append("…")
    return f"The corpus lacks {len(lacking):,} of the topics' words, which earn nothing: {', '.join(named)}."


def _mean_of(measure: str, rows: list[dict[str, Any]]) -> float | None:
    values = [row[measure] for row in rows if row[measure] is not None]
    return sum(values) / len(values) if values else None
