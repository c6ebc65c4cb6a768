"""The guide's commands on real text, and figures that an independent implementation gave for that text."""

from pathlib import Path

import pandas as pd
import pytest

from cooc.measures.arrays import measure_array
from cooc.measures.keyness import conservative_log_ratio
from tests.docs.manual import blocks, commands_in, lines_missing
from tests.harness import ROOT


def assert_commands_print_what_is_shown(cooc, page):
    """The explorer has tests of its own."""
    for language, block, shown in blocks(page):
        if language == "sh":
            printed = " ".join(cooc(*command).out for command in commands_in(block) if command[0] != "explore")
            assert lines_missing(shown, printed) == []


@pytest.mark.slow
def test_the_readmes_commands_run(cooc, data):
    Path("sotu").symlink_to(data / "sotu")
    assert_commands_print_what_is_shown(cooc, ROOT / "README.md")


@pytest.mark.slow
def test_the_guide_runs_and_shows_what_comes_out(cooc, data):
    for name, source in {
        "sotu": "sotu",
        "gum.vrt": "formats/gum-wikipedia-bios.vrt",
        "groceries.csv": "baskets/groceries.csv",
    }.items():
        Path(name).symlink_to(data / source)
    assert_commands_print_what_is_shown(cooc, ROOT / "docs/linguists.md")

    # The independent implementation took runs of letters for words, even within &quot;.
    fields = ("--group-by", "year,party", "--path-pattern", r"(?P<year>[0-9]{4})_.*_(?P<party>[a-z]+)\.txt")
    cooc(
        "count",
        "sotu",
        "--document=file",
        "--tokenizer=letters",
        "--keep-markup",
        "--all-pairs",
        *fields,
        "--out",
        "letters",
    )
    names = ("n_left", "n_right", "mi", "t_score", "llr_signed", "log_dice")
    for partner, expected in {
        "the": (392, 295, -0.1239, -2.3514, -5.681, 7.2089),
        "global": (28, 1, 5.7092, 5.2822, 173.454, 9.8750),
        "growing": (29, 16, 4.6230, 6.4360, 202.765, 10.1824),
    }.items():
        row = cooc.json("pair", "letters", "economy", partner)
        assert [row[name] for name in names] == pytest.approx(expected, abs=6e-4)
    parts = "--where party=d --where year=1990.. --against party=r --all-words -n 99999".split()
    found = {row["word"]: row for row in cooc.json("keywords", "letters", *parts)}
    for word, expected in {
        "college": (118, 12, 55.486, 2.5809, 0.8318),
        "iraq": (26, 108, -102.896, -2.7712, -1.4202),
    }.items():
        names = ("f_focus", "f_reference", "llr_signed", "log_ratio", "lrc")
        assert [found[word][name] for name in names] == pytest.approx(expected, abs=6e-4)
    for pair, expected in {
        ("herbs", "root vegetables"): (69, 3.956477),
        ("whole milk", "soda"): (394, 0.899112),
    }.items():
        row = cooc.json("pair", "run/baskets", *pair)
        assert (row["w_xy"], row["lift"]) == pytest.approx(expected, abs=1e-6)
    chosen = Path("run/phrases/phrases.txt").read_text().splitlines()
    assert {"united states", "secretary of the treasury"} <= set(chosen[:50]) and not {"of the", "the united"} & set(
        chosen
    )


def test_the_formulas_agree_with_ucs_and_r(data):
    def counts_in(gold):
        return {
            ours: gold[theirs].to_numpy(float)
            for ours, theirs in {"f_xy": "f", "f_x": "f1", "f_y": "f2", "tokens": "N"}.items()
        }

    ucs = pd.read_csv(data / "measures-gold/ucs-gold-100.ds", sep="\t", comment="#", quoting=3)
    in_bits = 0.30102999566398120
    for ours, theirs, factor in (
        ("mi", "MI", in_bits),
        ("mi3", "MI3", in_bits),
        ("t_score", "t.score", 1),
        ("z_score", "z.score", 1),
        ("llr_signed", "log.likelihood", 1),
        ("dice", "Dice", 1),
    ):
        assert measure_array(ours, counts_in(ucs), 0.9) * factor == pytest.approx(
            ucs[f"am.{theirs}"].to_numpy(), abs=1e-8
        )
    gold = pd.read_csv(data / "measures-gold/log-ratio-gold.tsv", sep="\t", quoting=3)
    f, size, total = gold.f.to_numpy(float), gold.f1[0], gold.N[0]
    assert measure_array("log_ratio", counts_in(gold), 0.9) == pytest.approx(gold.lr.to_numpy())
    ours = conservative_log_ratio(f, gold.f2.to_numpy() - f, size, total - size, 0.05 / len(gold))
    assert ours == pytest.approx(gold.lrc.to_numpy())
