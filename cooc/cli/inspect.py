"""`cooc inspect`: what a count would read."""

from argparse import Namespace
from collections import Counter
from itertools import islice

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows
from cooc.corpus.preview import preview
from cooc.corpus.survey import Surveyed, survey
from cooc.runtime import Runtime
from cooc.settings import ReadSettings

_FILES, _SENTENCES, _TOKENS = 20, 5, 40


def inspect(runtime: Runtime, arguments: Namespace) -> None:
    settings = settings_from(arguments, ReadSettings)
    files = survey([runtime.locate(path) for path in arguments.inputs], settings, runtime.notify)
    sources = [file.source for file in files]
    rows = [
        {"file": s.name, "format": s.format, "compression": s.compression, "encoding": s.encoding, "bytes": s.size}
        for s in sources[:_FILES]
    ]
    show_rows(rows)
    formats = ", ".join(f"{n:,} {name}" for name, n in Counter(source.format for source in sources).items())
    show(f"Files in all: {formats}; {sum(source.size for source in sources):,} bytes.")
    first_of_kind = {(file.source.format, file.source.encoding): file for file in reversed(files) if file.source.size}
    for file in reversed(first_of_kind.values()):
        _show_documents(file, settings, arguments.n)


def _show_documents(file: Surveyed, settings: ReadSettings, limit: int) -> None:
    tally: Counter[str] = Counter()
    show()
    show(f"{file.source.name}, a sentence on each line:")
    for number, sentences in enumerate(islice(preview(file, settings, tally), limit), 1):
        show(f"  document {number}: {sum(map(len, sentences)):,} tokens, {len(sentences):,} sentences")
        for words in sentences[:_SENTENCES]:
            show("    " + " ".join(words[:_TOKENS]) + " …" * (len(words) > _TOKENS))
        if len(sentences) > _SENTENCES:
            show("    …")
    if +tally:
        show("  In the part read: " + ", ".join(f"{reason.replace('_', ' ')} {n:,}" for reason, n in (+tally).items()))
