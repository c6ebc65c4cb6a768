"""Stored files that are flipped, cut, dropped, added or swapped never give another number."""

import json
import random
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import cooc as api
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.output import open_output
from tests.harness import ROOT, manifest, scores, tables, write

FORMAT_1, FORMAT_2 = ROOT / "tests/fixtures/format-1", ROOT / "tests/fixtures/format-2"


def flip(path, rng, within=None):
    data = bytearray(path.read_bytes())
    data[rng.randrange(*within or (len(data),))] ^= 1 << rng.randrange(8)
    path.write_bytes(data)


def foreign(path):
    return FORMAT_2 / "words" / path.parent.name / "part-00000.parquet"


DAMAGES = {
    "flip": flip,
    "cut": lambda path, rng: path.write_bytes(path.read_bytes()[: rng.randrange(path.stat().st_size)]),
    "empty": lambda path, rng: path.write_bytes(b""),
    "drop": lambda path, rng: path.unlink(),
    "copy": lambda path, rng: shutil.copy(path, f"{path}.bak"),
    "add": lambda path, rng: shutil.copy(foreign(path), path.with_name("part-00009.parquet")),
    "swap": lambda path, rng: shutil.copy(foreign(path), path),
}


def fresh_copy(source):
    shutil.rmtree("counts", ignore_errors=True)
    return shutil.copytree(source, Path("counts"))


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_look_up_gives_the_same_numbers_or_names_the_file(cooc, damage):
    questions = [("pair", "counts", "tea", "coffee"), ("top", "counts", "milk", "--measure", "bcm")]
    fresh_copy(FORMAT_2 / "all-pairs")
    right, rng, refusals = [cooc(*question).out for question in questions], random.Random(damage), 0
    for _ in range(40 if damage == "flip" else 6):
        part = rng.choice(sorted(fresh_copy(FORMAT_2 / "all-pairs").glob("*/*.parquet")))
        DAMAGES[damage](part, rng)
        for question, answer in zip(questions, right, strict=True):
            outcome = cooc.attempt(*question)
            assert (outcome.code, outcome.out) in ((0, answer), (2, ""))
            assert outcome.code == 0 or str(part) in outcome.err
            refusals += outcome.code == 2
    assert bool(refusals) == (damage not in ("copy", "add"))


def test_no_bit_of_a_parts_pages_can_change_a_number(tmp_path):
    """The footer has a digest and each page a checksum. This goes through the pages' headers too, which have none."""
    folder = shutil.copytree(FORMAT_2 / "words", tmp_path / "counts")
    path, stored = folder / "span_pairs/part-00000.parquet", open_output(LocalPath(str(folder)), "counts", print)
    data, right = path.read_bytes(), pq.read_table(path).to_pylist()
    for bit in range(8 * (len(data) - pq.read_metadata(path).serialized_size)):
        path.write_bytes(data[: bit // 8] + bytes([data[bit // 8] ^ 1 << bit % 8]) + data[bit // 8 + 1 :])
        try:
            with stored.parts["span_pairs"][0].open(dictionaries=["x", "y"] * (bit % 2)) as reader:
                assert reader.read_all().to_pylist() == right
        except CoocError as error:
            assert str(path) in str(error)


@pytest.mark.parametrize("job", ["score", "score --top-k 2 --by pmi", "score --pairs p.csv", "merge other"])
@pytest.mark.parametrize("damage", ["flip", "empty", "swap"])
def test_a_job_names_the_damaged_part(cooc_on_each_engine, job, damage):
    write("p.csv", "tea,coffee\n")
    other = manifest(shutil.copytree(FORMAT_1 / "all-pairs", "other"))
    rules = manifest(FORMAT_2 / "all-pairs")["token_rules"]  # a merge needs the same, and format 1 seals nothing
    write("other/manifest.json", json.dumps(other | {"inputs": [], "token_rules": rules}))
    part = fresh_copy(FORMAT_2 / "all-pairs") / "span_pairs/part-00000.parquet"
    counts = pq.read_metadata(part).row_group(0).column(3)
    last_byte = counts.data_page_offset + counts.total_compressed_size
    if damage == "flip":
        flip(part, random.Random(0), within=(last_byte - 1, last_byte))
    else:
        DAMAGES[damage](part, random.Random(0))
    command, *options = job.split()
    assert str(part) in cooc_on_each_engine.refuses(command, "counts", *options, "--out", "o")


@pytest.mark.parametrize("source", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
def test_a_stray_copy_of_a_part_is_not_counted(cooc, spark, source):
    part = fresh_copy(source / "all-pairs") / "span_pairs/part-00000.parquet"
    shutil.copy(part, f"{part}.bak")
    cooc("score", "counts", "--measures", "pmi", "--pairs", write("p.csv", "tea,coffee\n"), "--out", "s")
    assert scores("s")["tea", "coffee", 3]["f_xy"] == 1
    assert api.open_counts(spark, Path("counts").resolve()).span_pairs.count() == len(
        tables(source / "all-pairs")["span_pairs"]
    )


@pytest.mark.parametrize("source", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
@pytest.mark.parametrize(
    "change",
    [
        lambda content: content.pop("totals"),
        lambda content: content["totals"].update(tokens="135"),
        lambda content: content["totals"].update(tokens=136),
        lambda content: content["totals"].update(documents=2),
        lambda content: content["totals"].update(windows=None),
        lambda content: content["settings"].pop("spans"),
        lambda content: content["settings"].update(spans=[0]),
        lambda content: content["contents"].pop("span_pairs"),
        lambda content: content.update(contents=[]),
    ],
)
def test_a_damaged_manifest(cooc, source, change):
    content = manifest(fresh_copy(source / "all-pairs"))
    change(content)
    write("counts/manifest.json", json.dumps(content))
    assert "manifest.json is damaged" in cooc.refuses("score", "counts", "--out", "o")


def test_damaged_scores_and_exports_are_refused(cooc):
    part = next(fresh_copy(FORMAT_2 / "scores").glob("scores/*.parquet"))
    flip(part, random.Random(0), (100, 101))
    assert str(part) in cooc.refuses("evaluate", "counts", "--out", "o")
    cooc("export", FORMAT_2 / "all-pairs", "--measure", "svd_cosine", "--out", "vectors")
    flip(Path("vectors/embeddings.txt"), random.Random(0))
    assert "embeddings.txt is damaged" in cooc.refuses("similar", "vectors", "tea")


def test_odd_characters_in_a_path(cooc_on_each_engine):
    folder = "run [v2]/12:30 {a,b} 100%20é*"
    cooc_on_each_engine(
        "count", write(f"{folder}/c.txt", "a b\n"), "--pairs", write("p.csv", "a,b\n"), "--out", f"{folder}/counts"
    )
    cooc_on_each_engine("score", f"{folder}/counts", "--measures", "dice", "--out", f"{folder}/scores")
    assert scores(f"{folder}/scores")["a", "b", 5]["dice"] == 1
