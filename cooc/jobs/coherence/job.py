"""The coherence job from end to end. One reading of the corpus serves all measures."""

from collections.abc import Sequence
from typing import Any

from cooc.counts.settings import CountSettings
from cooc.engine.runtime import Runtime
from cooc.jobs.coherence.settings import CoherenceSettings
from cooc.lists.topics import Topic, read_topics
from cooc.measures.coherence import WIDTHS, TopicWindows
from cooc.scan.text_input import TextInput
from cooc.store.environment import PathLike
from cooc.store.manifest import Manifest
from cooc.store.output import Output
from cooc.store.stored import Stored
from cooc.text.output import to_csv

RESULT = "coherence.csv"
_NAMED_WORDS = 20


def coherence_of_files(
    runtime: Runtime,
    inputs: Sequence[PathLike],
    topics: PathLike,
    out: PathLike,
    settings: CoherenceSettings,
    overwrite: bool,
) -> Stored:
    file = runtime.locate_list(topics)
    output = Output(runtime.locate(out), "coherence", overwrite, [file, *map(runtime.locate, inputs)], runtime.notify)
    listed = read_topics(file, runtime.notify)
    text = TextInput.of_files(runtime, inputs, CountSettings.for_reading(settings))
    output.refuse_overlap(text.locations)
    with output.draft() as draft:
        rows, content = coherence(runtime, text, listed, settings)
        draft.files[RESULT] = to_csv(list(rows[0]), (list(row.values()) for row in rows)).encode(errors="replace")
        return draft.finish(content)


def coherence(
    runtime: Runtime, text: TextInput, topics: list[Topic], settings: CoherenceSettings
) -> tuple[list[dict[str, Any]], Manifest]:
    """A row for each topic, and what a manifest says of them."""
    from cooc.scan import first_pass
    from cooc.scan.task import CHUNK_TOKENS, Scan
    from cooc.scan.topic_windows import TopicCounter

    given = [topic[: settings.top_n] for topic in topics]
    terms = [list(dict.fromkeys(map(text.spelling.whole_term, topic))) for topic in given]
    counter = TopicCounter(terms, sorted({WIDTHS[measure] for measure in settings.measures}))
    scan = Scan(text.settings, text.spelling, CHUNK_TOKENS, word_buckets=0, topics=counter, keeps_chunks=False)
    with first_pass.scanned(runtime, text.corpus(), scan) as (blocks, summary):
        windows = TopicWindows(first_pass.topic_table(blocks, counter))
    if lacking := [
        term for term in dict.fromkeys(term for topic in terms for term in topic) if term not in windows.known
    ]:
        advice = " `phrases` counts terms of several words." * any(map(text.spelling.is_phrase, lacking))
        named = ", ".join(lacking[:_NAMED_WORDS]) + ", …" * (len(lacking) > _NAMED_WORDS)
        runtime.notify(f"The corpus lacks {len(lacking):,} of the topics' words, which are left out: {named}.{advice}")
    rows: list[dict[str, Any]] = [
        {"topic": " ".join(words), "coverage": len(windows.known.intersection(topic)) / max(1, len(topic))}
        | {measure: windows.coherence(measure, topic) for measure in settings.measures}
        for words, topic in zip(given, terms, strict=True)
    ]
    means = {}
    for measure in settings.measures:
        known = [row[measure] for row in rows if row[measure] is not None]
        means[measure] = sum(known) / len(known) if known else None
    content = {"measures": settings.measures, "top_n": settings.top_n, "topics": len(rows), "means": means}
    return rows, text.described(summary, runtime.notify) | content | {"lacking_words": lacking}
