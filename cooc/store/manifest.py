"""manifest.json: what an output is, how it was made, and which files it has. A folder without one is no output."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec

from cooc import __version__
from cooc.errors import CoocError
from cooc.store.location import Location

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
MADE_BY = {
    "counts": "`count()`",
    "scores": "`score()`",
    "comparison": "`compare()`",
    "results": "`evaluate()`",
    "export": "`export()`",
    "phrases": "`phrases()`",
    "coherence": "`coherence()`",
}
Manifest = dict[str, Any]

_Size = Annotated[int, msgspec.Meta(ge=0)]
_NAME = r"[\w-][\w.-]*"
# The keys that a manifest's `check` covers. Stored outputs depend on this very list.
_SEALED = (
    "kind",
    "id",
    "totals",
    "settings",
    "token_rules",
    "delta",
    "measures",
    "measure",
    "span",
    "contents",
    "files",
)


class _File(msgspec.Struct):
    path: Annotated[str, msgspec.Meta(pattern=f"^({_NAME}/)?{_NAME}$")]
    size: int
    rows: int | None
    check: str


class _Totals(msgspec.Struct):
    tokens: _Size
    documents: _Size
    windows: _Size | None


class _Settings(msgspec.Struct):
    """The settings that a reader depends on. Their values are checked as any settings are."""

    tokenizer: str
    keep_case: bool
    words: str | None
    all_pairs: bool
    spans: list[int]
    sentence_window: int
    min_count: int
    min_pair_count: int


class _Output(msgspec.Struct, kw_only=True, tag_field="kind"):
    id: str
    totals: _Totals
    settings: _Settings
    contents: dict[Annotated[str, msgspec.Meta(pattern=f"^{_NAME}$")], int | None]
    files: list[_File] = []  # format 1 has none


class _Input(msgspec.Struct):
    uri: str
    size: int


class _Origin(msgspec.Struct):
    ids: list[str]
    inputs: _Size
    groups: list[_Size]
    sample_limit: int | None
    is_whole: bool
    has_whole_files: bool


class _Tallied(_Output, kw_only=True):
    skipped: dict[str, int]
    repaired: dict[str, int]


class _Counts(_Tallied, tag="counts"):
    paired_words: int
    inputs: list[_Input]
    merged_from: list[str] = []
    origins: list[_Origin] = []
    sample_limit: int | None = None
    conditions: list[str] = []


class _Scores(_Tallied, tag="scores"):
    delta: Annotated[float, msgspec.Meta(gt=0, le=1)]
    measures: list[str]
    score_settings: dict[str, Any]


class _Comparison(_Output, tag="comparison"):
    parts: list[dict[str, Any]]


class _Results(_Tallied, tag="results"):
    best: list[dict[str, Any]]


class _Export(_Output, tag="export"):
    measure: str
    span: int | None


class _Phrases(_Tallied, tag="phrases"):
    chosen: int


class _Coherence(_Tallied, tag="coherence"):
    measures: list[str]


def new_manifest(kind: str, content: Manifest, files: list[dict[str, Any]]) -> Manifest:
    """Returns the content with the output's identity, its files, and a check over all that a number depends on."""
    contents: dict[str, Any] = {}  # for a table, its number of parts; for any other file, None
    for file in files:
        if "/" in file["path"]:
            table = file["path"].partition("/")[0]
            contents[table] = contents.get(table, 0) + 1
        else:
            contents[file["path"]] = None
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "cooc_version": __version__,
        "id": os.urandom(16).hex(),
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **content,
        "contents": contents,
        "files": files,
    }
    return json.loads(json.dumps(manifest | {"check": _seal(manifest)}))  # as a reader will find it


def write_manifest(folder: Location, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")


def _seal(manifest: Manifest) -> str:
    sealed = json.dumps([manifest.get(key) for key in _SEALED], sort_keys=True)
    return hashlib.sha256(sealed.encode()).hexdigest()[:16]


def fingerprint_of(ingredients: Iterable[object]) -> str:
    """Returns a digest of all that went into an output, by which its job can tell whether it is up to date."""
    return hashlib.sha256(ascii([__version__, *ingredients]).encode()).hexdigest()


def peek_manifest(folder: Location) -> Manifest | None:
    """Returns the manifest, unchecked, or None if cooc did not write the folder."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError, RecursionError):
        return None
    return manifest if isinstance(manifest, dict) and "cooc_version" in manifest else None


def read_manifest(folder: Location, kind: str) -> Manifest:
    """Returns the checked manifest of an output of this kind."""
    manifest = peek_manifest(folder)
    if manifest is None and not folder.exists():
        raise CoocError(f"{folder} does not exist. Check the path, or make it with {MADE_BY[kind]}.")
    if manifest is None and peek_manifest(folder / kind):
        raise CoocError(f"{folder} is the folder around the {kind}. Give {folder / kind}.")
    if manifest is None:
        raise CoocError(
            f"{folder} has no valid {MANIFEST}, so it is damaged, unfinished or not cooc's. "
            f"Give the `out` folder of {MADE_BY[kind]}."
        )
    check_manifest(folder, manifest)
    if manifest["kind"] != kind:
        raise CoocError(f"{folder} holds {manifest['kind']}, not {kind}. Give the `out` folder of {MADE_BY[kind]}.")
    return manifest


def check_manifest(folder: Location, manifest: Manifest) -> None:
    version = manifest.get("format_version")
    if version not in range(1, FORMAT_VERSION + 1):
        raise CoocError(
            f"{folder} has format_version {version!r}, and cooc {__version__} knows versions up to "
            f"{FORMAT_VERSION}. Upgrade cooc, or restore the manifest if it is damaged."
        )
    try:
        msgspec.convert(manifest, _Counts | _Scores | _Comparison | _Results | _Export | _Phrases | _Coherence)
    except msgspec.ValidationError as error:
        raise damaged_manifest(folder, error) from None
    is_sealed = version != 1 or "files" in manifest
    if is_sealed and manifest.get("check") != _seal(manifest):
        raise damaged_manifest(folder, "its totals, settings or files have been changed")


def damaged_manifest(folder: Location, reason: object) -> CoocError:
    return CoocError(f"{folder / MANIFEST} is damaged ({reason}). Restore it, or run the job again into a new folder.")
