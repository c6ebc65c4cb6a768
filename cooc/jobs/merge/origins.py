"""What a total remembers of each count that went into it, for as long as some of that count's groups are left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cooc.counts.sample import GREATEST_HASH, SAMPLE_SIZE, SAMPLE_TABLE, Sample
from cooc.counts.stored import StoredCounts
from cooc.store.buffers import Array
from cooc.store.manifest import Manifest

_SMALLEST_SAMPLE = 1024  # documents of each origin in a total


@dataclass(frozen=True)
class Origin:
    ids: list[str]  # of the count; a total from before there were samples is one origin with several
    inputs: list[dict[str, Any]]  # its files
    groups: list[int]
    sample: Sample | None
    is_whole: bool  # none of its groups has been dropped
    has_whole_files: bool  # no `where` left out some of its files' documents

    def with_groups(self, new_ids: Array) -> "Origin":
        """Returns the origin with its groups numbered anew. Those whose new id is -1 are dropped."""
        groups = [group for group in new_ids[self.groups].tolist() if group >= 0]
        sample = self.sample
        if sample is not None:
            sample = sample._replace(groups=new_ids[sample.groups])
            sample = sample.take(sample.groups >= 0)
        return replace(self, groups=groups, sample=sample, is_whole=self.is_whole and len(groups) == len(self.groups))


def origins_of(counts: StoredCounts) -> list[Origin]:
    """Returns the origins of a total or of a single count. Of a view, it returns what the chosen groups have."""
    manifest = counts.manifest
    entries = manifest.get("origins") or [_as_one_origin(counts)]
    samples = _samples_of(counts, [entry["sample_limit"] for entry in entries])
    origins = []
    first_input = 0
    for entry, sample in zip(entries, samples, strict=True):
        inputs = manifest["inputs"][first_input : first_input + entry["inputs"]]
        first_input += entry["inputs"]
        origins.append(
            Origin(entry["ids"], inputs, entry["groups"], sample, entry["is_whole"], entry["has_whole_files"])
        )
    if counts.chosen is None:
        return origins
    own_ids = np.where(counts.chosen, np.arange(counts.groups.size), -1)
    return [origin for origin in (origin.with_groups(own_ids) for origin in origins) if origin.groups]


def thinned(origins: Sequence[Origin]) -> list[Origin]:
    """Shares the size of one sample out among the origins, so that a total's stays small."""
    documents = [_estimated_documents(origin.sample) for origin in origins]
    all_documents = sum(documents)
    kept = []
    for origin, own in zip(origins, documents, strict=True):
        if origin.sample is not None and own:
            size = max(_SMALLEST_SAMPLE, round(SAMPLE_SIZE * own / all_documents))
            origin = replace(origin, sample=origin.sample.thinned(size))
        kept.append(origin)
    return kept


def described(origins: Sequence[Origin]) -> Manifest:
    """Returns what a total's manifest says of its origins."""
    entries = [
        {
            "ids": origin.ids,
            "inputs": len(origin.inputs),
            "groups": origin.groups,
            "sample_limit": None if origin.sample is None else origin.sample.limit,
            "is_whole": origin.is_whole,
            "has_whole_files": origin.has_whole_files,
        }
        for origin in origins
    ]
    return {
        "merged_from": [count_id for origin in origins for count_id in origin.ids],
        "inputs": [file for origin in origins for file in origin.inputs],
        "origins": entries,
    }


def _as_one_origin(counts: StoredCounts) -> Manifest:
    manifest = counts.manifest
    return {
        "ids": manifest.get("merged_from", [manifest["id"]]),
        "inputs": len(manifest["inputs"]),
        "groups": list(range(counts.groups.size if counts.has("groups") else 1)),
        "sample_limit": manifest.get("sample_limit"),
        "is_whole": True,
        "has_whole_files": not counts.settings.where,
    }


def _samples_of(counts: StoredCounts, limits: Sequence[int | None]) -> list[Sample | None]:
    if not counts.has(SAMPLE_TABLE):
        return [None] * len(limits)
    rows = counts.read(SAMPLE_TABLE)
    whole = Sample(*(rows[name].to_numpy() for name in ("hash", "tokens", "group_id")))
    bounds = np.searchsorted(rows["origin"].to_numpy(), np.arange(len(limits) + 1))
    samples: list[Sample | None] = []
    for origin, limit in enumerate(limits):
        own_rows = np.arange(bounds[origin], bounds[origin + 1])
        samples.append(None if limit is None else whole.take(own_rows)._replace(limit=limit))
    return samples


def _estimated_documents(sample: Sample | None) -> float:
    return 0 if sample is None else len(sample.hashes) * GREATEST_HASH / sample.limit
