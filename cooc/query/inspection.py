"""What a count would read from a corpus."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from cooc.corpus.preview import field_names, preview
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import CorpusFile, examined, survey, with_tokenizer
from cooc.lists.metadata import files_with_fields
from cooc.query.answer import Answer, Row
from cooc.store.environment import Environment, PathLike


def inspect(environment: Environment, paths: Sequence[PathLike], settings: ReadSettings, limit: int) -> Answer:
    """Returns the first documents of one file of each format and encoding, as sentences of words.

    `about` has every file, the fields, and what was skipped or repaired in the part that was read.
    """
    files = survey([environment.locate(path) for path in paths], settings, environment.notify)
    settings = with_tokenizer(settings, files)
    files = examined(files_with_fields(environment, files, settings), range(len(files)), settings)
    described: list[Row] = []
    samples: dict[tuple[str, str], CorpusFile] = {}
    for file in files:
        assert file.source is not None
        how_read = {name: getattr(file.source, name) for name in ("format", "compression", "encoding")}
        described.append({"file": file.source.name, **how_read, "bytes": file.entry.size})
        if file.source.text_bytes:
            samples.setdefault((file.source.format, file.source.encoding), file)

    rows: list[Row] = []
    tally: Counter[str] = Counter()
    for file in samples.values():
        for number, sentences, fields in islice(preview(file, settings, tally), limit):
            row = {"file": str(file.entry.location), "document": number, "tokens": sum(map(len, sentences))}
            rows.append(row | {"sentences": sentences, "fields": dict(fields)})

    names = [name for file in samples.values() for name in field_names(file, settings)]
    names += [name for file in files for name in file.fields]
    about = {"files": described, "fields": list(dict.fromkeys(names)), "skipped_or_repaired": dict(+tally)}
    formats = ", ".join(f"{number:,} {name}" for name, number in Counter(file["format"] for file in described).items())
    headline = f"Files in all: {formats}; {sum(file['bytes'] for file in described):,} bytes."
    return Answer(["file", "document", "tokens", "sentences", "fields"], rows, headline, about)
