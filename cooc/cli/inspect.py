"""`cooc inspect`: what a count would read."""

from argparse import Namespace
from collections import Counter
from itertools import islice

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows
from cooc.corpus.preview import field_names, preview
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import Surveyed, examined, survey, with_tokenizer
from cooc.lists.metadata import files_with_fields
from cooc.store.environment import Environment

_FILES, _SENTENCES, _TOKENS, _FIELDS, _FIELD_CHARACTERS = 20, 5, 40, 6, 40


def inspect(environment: Environment, arguments: Namespace) -> None:
    settings = settings_from(arguments, ReadSettings)
    files = survey([environment.locate(path) for path in arguments.inputs], settings, environment.notify)
    settings, files = with_tokenizer(settings, files), files_with_fields(environment, files, settings)
    files = examined(files, range(len(files)), settings)
    found = [(file, file.source) for file in files if file.source]
    how_read = ("format", "compression", "encoding")
    show_rows(
        [
            {"file": source.name, **{name: getattr(source, name) for name in how_read}, "bytes": file.entry.size}
            for file, source in found[:_FILES]
        ]
    )
    formats = ", ".join(f"{n:,} {name}" for name, n in Counter(source.format for _, source in found).items())
    show(f"Files in all: {formats}; {sum(file.entry.size for file in files):,} bytes.")
    first_of_kind = {(source.format, source.encoding): file for file, source in reversed(found) if source.text_bytes}
    names = [name for file in reversed(first_of_kind.values()) for name in field_names(file, settings)]
    show(
        f"Fields for --group-by: {', '.join(dict.fromkeys(names + [name for file in files for name in file.fields]))}."
    )
    for file in reversed(first_of_kind.values()):
        _show_documents(file, settings, arguments.n)


def _show_documents(file: Surveyed, settings: ReadSettings, limit: int) -> None:
    tally: Counter[str] = Counter()
    show()
    show(f"{file.entry.location}, a sentence on each line:")
    for number, (sentences, fields) in enumerate(islice(preview(file, settings, tally), limit), 1):
        fields = {name: value for name, value in fields.items() if name != "file"}
        described = "".join(
            f"; {name}: {str(value)[:_FIELD_CHARACTERS]}" for name, value in islice(fields.items(), _FIELDS)
        )
        show(f"  document {number}: {sum(map(len, sentences)):,} tokens, {len(sentences):,} sentences{described}")
        for words in sentences[:_SENTENCES]:
            show("    " + " ".join(words[:_TOKENS]) + " …" * (len(words) > _TOKENS))
        if len(sentences) > _SENTENCES:
            show("    …")
    if +tally:
        show("  In the part read: " + ", ".join(f"{reason.replace('_', ' ')} {n:,}" for reason, n in (+tally).items()))
