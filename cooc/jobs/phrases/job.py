"""The phrases job from end to end."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from cooc.counts.settings import CountSettings
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.jobs.phrases.settings import PhraseSettings
from cooc.scan.text_input import TextInput
from cooc.store.environment import PathLike
from cooc.store.output import Output
from cooc.store.stored import Stored

CHOSEN = "phrases.txt"


def phrases_of_files(
    runtime: Runtime, inputs: Sequence[PathLike], out: PathLike, settings: PhraseSettings, overwrite: bool, reuse: bool
) -> Stored:
    output = Output(runtime.locate(out), "phrases", overwrite, map(runtime.locate, inputs), runtime.notify, reuse)
    text = TextInput.of_inputs(runtime, inputs, CountSettings.for_reading(settings))
    return find_phrases(runtime, text, settings, output)


def find_phrases(runtime: Runtime, text: TextInput, settings: PhraseSettings, output: Output) -> Stored:
    """Counts and scores the n-grams of the text, and lists the best of them in phrases.txt."""
    if text.spelling.has_items:
        raise CoocError("Phrases are found in running text, and these tokens are final. Pass `tokenizer='whitespace'`.")
    output.refuse_overlap(text.locations)
    fingerprint = text.fingerprint(output, replace(settings, partitions=None))
    if earlier := output.up_to_date(fingerprint):
        return earlier
    output.refuse_if_edited(CHOSEN)
    with output.draft() as draft:
        from cooc.jobs.phrases.counting import count_phrases
        from cooc.jobs.phrases.scoring import chosen_rows

        summary = count_phrases(runtime, text, settings, draft)
        chosen = [row["phrase"] for row in chosen_rows(draft.parts["phrases"])]
        if not chosen:
            runtime.notify(
                "No phrase stands out, so phrases.txt is empty. The corpus may be too small for `min_count`."
            )
        draft.files[CHOSEN] = "".join(map(_as_entry, chosen)).encode()
        content = {"phrase_settings": asdict(settings), "chosen": len(chosen), "fingerprint": fingerprint}
        return draft.finish(text.described(summary, runtime.notify) | content)


def _as_entry(phrase: str) -> str:
    """Returns the phrase as a line of a list, quoted where a reader would see a delimiter or a comment in it."""
    if any(character in phrase for character in '",;|#'):
        escaped = phrase.replace('"', '""')
        return f'"{escaped}"\n'
    return f"{phrase}\n"
