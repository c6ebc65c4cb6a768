"""The example notebook runs, and its plot shows what its texts hold."""

import json

import matplotlib

from tests.harness import ROOT


def test_the_notebook_goes_from_a_frame_to_a_plot():
    matplotlib.use("Agg")
    names = {}
    for cell in json.loads((ROOT / "examples/collocations.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    by_year = names["notes"].groupby("year").text.sum().str.lower()
    heights = {bars.get_label(): [bar.get_height() for bar in bars] for bars in names["axes"].containers}
    assert heights == {kind: by_year.str.count(f"{kind} tea").tolist() for kind in ("green", "black", "strong")}
    assert len(names["lines"]) == 6
