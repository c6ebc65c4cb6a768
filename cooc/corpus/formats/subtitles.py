"""Subtitles in SubRip, WebVTT, SubViewer, SubStation Alpha and MicroDVD. A file is a document.

The libraries for these drop a cue's last line if it is a number, and count WebVTT's notes as speech.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from cooc.corpus.records import whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_TIME = r"-?\d{1,3}(?::\d{1,2}){1,2}(?:[,.:]\d{1,3})?"
_TIMING = re.compile(rf"[ \t]*{_TIME}(?:[ \t]*-+>[ \t]*{_TIME}|,\d+:\d\d:\d\d\.\d+$)", re.MULTILINE)
_INFORMATION = r"\[INFORMATION\][\s\S]{0,2000}\[END INFORMATION\]"  # SubViewer's header
_START = re.compile(
    rf"\s*(?:WEBVTT\b|\[Script Info\]|{_INFORMATION}|\{{\d+\}}\{{\d*\}}|(?:\d+[ \t]*\n+)?{_TIMING.pattern})",
    re.MULTILINE,
)
_CUT_CUE = re.compile(r"\n[ \t]*\n(?:\d+\s*\n)?\d[\d:,. >-]*\Z")  # its number, or the start of its times
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_DIALOGUE = re.compile(r"^Dialogue:(?:[^,\n]*,){9}(.*)", re.MULTILINE)
_BETWEEN_FRAMES = re.compile(r"^\{(?!1\}\{1\})\d+\}\{\d*\}(.*)", re.MULTILINE)  # {1}{1} gives the frame rate
_DRAWING = re.compile(r"\\p[1-9]")
_TIME_WITHIN_CUE = re.compile(rf"<{_TIME}>")
_UNSPOKEN = re.compile(
    "|".join(
        [
            _TIME_WITHIN_CUE.pattern,
            r"</?(?:[cibu](?:\.[^<>\s]*)?|(?:v|lang|font)(?:[. ][^<>\n]*)?|ruby)>",
            r"<rt>[^<>]*</rt>",
            r"\{(?:\\|\w:)[^{}\n]*\}",  # a style or a position
        ]
    ),
    re.IGNORECASE,
)
_SOUND = re.compile(r"\[[^][]{0,200}\]")  # as in [door slams]


def _recognises(head: str) -> bool:
    return bool(_START.match(head))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    if not _recognises(head) and not any(map(_TIMING.match, head.split("\n"))):
        raise CoocError(f"{name} has no cue with its times, as subtitles have. For plain text, pass `format='text'`.")
    return Findings()


def _without_cut_cue(text: str) -> str:
    """Returns the text without a last cue that breaks off before its words."""
    text = text.rstrip()
    cut = _CUT_CUE.search(text, max(0, len(text) - 100))
    if not cut:
        return text
    whole = text[: cut.start()].rstrip()
    is_spoken = _TIMING.match(whole.rpartition("\n")[2]) and "\n" not in cut[0].strip()  # a number below its times
    return text if is_spoken else whole


def _cue_lines(text: str) -> Iterator[str]:
    """Yields the lines of the cues' texts. A cue's number or name is the line above its times."""
    is_webvtt = text.lstrip().startswith("WEBVTT")
    lines = [line.strip() for line in text.split("\n")]
    if not is_webvtt:  # a blank line means nothing there, and some files have one after every line
        lines = list(filter(None, lines))
    are_timings = [bool(_TIMING.match(line)) for line in lines]
    is_in_cue = False
    for at, line in enumerate(lines):
        follows_a_blank = at > 0 and not lines[at - 1] and not are_timings[at - 2]
        if are_timings[at]:
            is_in_cue = True
        elif follows_a_blank and _NO_CUE.match(line):
            is_in_cue = False
        elif is_in_cue and line:
            names_next_cue = at + 1 < len(lines) and are_timings[at + 1] and (follows_a_blank or line.isdecimal())
            if not names_next_cue:
                yield line


def _dialogue_lines(text: str) -> Iterator[str]:
    for line in _DIALOGUE.findall(text):
        if not _DRAWING.search(line):
            yield re.sub(r"\\[Nnh]", " ", re.sub(r"\{[^{}]*\}", "", line))


def _spoken(text: str) -> str:
    if text.lstrip().startswith("[Script Info]"):
        lines = _dialogue_lines(text)
    elif text.lstrip().startswith("{"):
        lines = (line.replace("|", " ") for line in _BETWEEN_FRAMES.findall(text))
    else:
        lines = _cue_lines(_without_cut_cue(text))
    spoken = list(filter(None, (_UNSPOKEN.sub("", line).strip() for line in lines)))
    if _TIME_WITHIN_CUE.search(text):  # automatic captions roll up, so each line is shown again above the next
        spoken = [line for line, _ in groupby(spoken)]
    return _SOUND.sub(" ", " ".join(spoken))


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    for content in whole_records(chunks, None, reading.source):
        yield reading.documents([_spoken(decode_leniently(content, reading.tally))])


SUBTITLES = Format(
    _examine, _read, suffixes=(".srt", ".vtt", ".sbv", ".ass", ".ssa"), recognises=_recognises, may_hold_markup=True
)
