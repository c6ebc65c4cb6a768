"""Refuses parts that share their text: the same count, the same file, or many of the same documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError, Notify
from cooc.jobs.merge.origins import Origin
from cooc.jobs.merge.settings import MergeSettings
from cooc.limits import MAX_GROUPS
from cooc.store.buffers import Array

_MOST_OF_IT = 0.5
_FEW_DOCUMENTS = 5  # so few common ones stop a merge only if they are most of a count


class _Limits(NamedTuple):
    """The shares of its tokens from which a count, or one of its groups, is taken to be there twice."""

    of_count: float
    of_group: float
    fewest_documents_of_group: int = 20


_OF_TEXT = _Limits(of_count=0.1, of_group=0.5)
_OF_BASKETS = _Limits(of_count=0.5, of_group=0.9)  # many people buy just the same things


class _SampledDocuments(NamedTuple):
    """The samples of all origins, with a row for each document."""

    hashes: Array
    tokens: Array
    groups: Array
    limits: Array  # of its origin's sample, which is in proportion to its chance of being there
    origins: Array
    summands: Array


def refuse_overlap(
    summands: Sequence[StoredCounts], origins: Sequence[Sequence[Origin]], settings: MergeSettings, notify: Notify
) -> None:
    """`origins` has those of each summand."""
    if settings.allow_overlap or len(summands) < 2:
        return
    way_out = "Leave one out, or add them all the same with `allow_overlap=True`."
    if summands[0].settings.group_by and not settings.replace:
        way_out += " With `replace=FIELD`, a later part takes the place of earlier groups."
    if not settings.replace:  # with it, a count or a file that comes again has taken its own place
        _refuse_same_counts_and_files(summands, origins, way_out)
    for counts in summands:
        if counts.manifest.get("sample_limit") is None and "origins" not in counts.manifest:
            notify(f"{counts.folder} has no sample of its documents, so only its files' paths can show an overlap.")
    documents = _sampled_documents(origins)
    if documents is not None:
        _refuse_same_documents(summands, documents, way_out)


def _refuse_same_counts_and_files(
    summands: Sequence[StoredCounts], origins: Sequence[Sequence[Origin]], way_out: str
) -> None:
    holder_of_count: dict[str, int] = {}
    holder_of_file: dict[tuple[str, int], tuple[int, int | None]] = {}
    for summand, own_origins in enumerate(origins):
        # Of one that has lost groups, only the sample can tell what is left.
        for origin in (origin for origin in own_origins if origin.is_whole or origin.sample is None):
            for count_id in origin.ids:
                holder = holder_of_count.setdefault(count_id, summand)
                if holder != summand:
                    both = f"{summands[holder].folder} and {summands[summand].folder}"
                    raise CoocError(f"{both} hold the same count, which would be added twice. {way_out}")
            for file in origin.inputs if origin.has_whole_files else ():
                # A file that was written again may have the same size and other text, which the samples will show.
                modified = None if origin.sample is None else file["modified"]
                holder, earlier = holder_of_file.setdefault((file["uri"], file["size"]), (summand, modified))
                if holder != summand and (modified == earlier or None in (modified, earlier)):
                    both = f"{summands[holder].folder} and {summands[summand].folder}"
                    raise CoocError(f"{both} both counted {file['uri']}, which would be added twice. {way_out}")


def _sampled_documents(origins: Sequence[Sequence[Origin]]) -> _SampledDocuments | None:
    """Returns the documents in the order of their hashes. Among equal ones, that of the fullest sample is first."""
    parts: list[list[Array]] = []
    for summand, own_origins in enumerate(origins):
        for origin in own_origins:
            if sample := origin.sample:
                constants = (np.full(len(sample.hashes), value) for value in (sample.limit, len(parts), summand))
                parts.append([sample.hashes, sample.tokens, sample.groups, *constants])
    if not parts:
        return None
    documents = _SampledDocuments(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.lexsort((-documents.limits, documents.hashes))
    return _SampledDocuments(*(column[order] for column in documents))


def _refuse_same_documents(summands: Sequence[StoredCounts], documents: _SampledDocuments, way_out: str) -> None:
    """Estimates how much of each origin, and of each of its groups, another summand has too."""
    copies = _copies_in_other_summands(documents)
    is_shared = copies >= 0
    # A document stands for the more tokens the less likely it was to be seen, in one sample or in both.
    weights = documents.tokens / documents.limits
    shared_weights = is_shared * documents.tokens / np.minimum(documents.limits, documents.limits[copies])
    limits = _OF_BASKETS if summands[0].settings.has_baskets else _OF_TEXT

    def refuse_any(units: Array, limit: float, fewest: int, shared: Array, what: str) -> None:
        _, units = np.unique(units, return_inverse=True)
        shares = np.bincount(units, shared) / np.bincount(units, weights)
        too_much = np.flatnonzero((shares >= limit) & (np.bincount(units, is_shared) >= fewest))
        if len(too_much):
            unit = too_much[np.argmax(shares[too_much])]
            rows = np.flatnonzero(is_shared & (units == unit))
            other = summands[int(np.bincount(documents.summands[copies[rows]]).argmax())]
            raise CoocError(
                f"About {min(shares[unit], 1):.0%} of {what} {summands[documents.summands[rows[0]]].folder} is text "
                f"that {other.folder} has too, and would be added twice. {way_out}"
            )

    refuse_any(documents.origins, limits.of_count, _FEW_DOCUMENTS, shared_weights, "a count in")
    refuse_any(documents.origins, _MOST_OF_IT, 1, is_shared * weights, "a count in")
    groups = documents.origins * MAX_GROUPS + documents.groups
    refuse_any(groups, limits.of_group, limits.fewest_documents_of_group, shared_weights, "a group of")


def _copies_in_other_summands(documents: _SampledDocuments) -> Array:
    """Returns for each document the first row in which another summand has it, or -1."""
    _, first_rows, hash_numbers = np.unique(documents.hashes, return_index=True, return_inverse=True)
    first = first_rows[hash_numbers]
    is_of_another = documents.summands != documents.summands[first]
    first_of_another = np.full(len(first_rows), -1)
    backwards = np.flatnonzero(is_of_another)[::-1]  # so that the first is assigned last
    first_of_another[hash_numbers[backwards]] = backwards
    return np.where(is_of_another, first, first_of_another[hash_numbers])
