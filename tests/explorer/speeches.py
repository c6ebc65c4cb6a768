"""Twelve small speeches, one for each year and party, and their counts worked out with no help from cooc."""

import re

from tests.harness import write

_KINDS = ["young", "old", "poor", "rural", "urban", "large", "small"]
_CREEDS = {"d": "Good jobs and fair wages matter. ", "r": "Lower taxes and strong defense matter. "}
HOSTILE = "=SUM(1) <b>Google</b> <script>alert(1)</script>"


def _speech(year, party):
    wishes = "".join(f"We want health insurance for the {kind} families. " for kind in _KINDS)
    history = "They spoke of the war. Peace came to the United States of America at last. "
    ending = f"{HOSTILE} is new." if (year, party) == (1995, "r") else "Thank you."
    return f"This is speech{party}{year}. {wishes}{history}{_CREEDS[party] * (year - 1980)}{ending}"


SPEECHES = {(year, party): _speech(year, party) for year in range(1990, 1996) for party in "dr"}
READING = "--document file --language en --keep-markup --metadata speeches.csv --group-by year,party".split()


def write_speeches(folder):
    for (year, party), text in SPEECHES.items():
        write(folder / f"speeches/{year}_{party}.txt", text)
    rows = "".join(f"{year}_{party}.txt,{year},{party}\n" for year, party in SPEECHES)
    write(folder / "speeches.csv", f"file,year,party\n{rows}")


def hits(words, years=range(1990, 1996), parties="dr"):
    texts = [text.lower() for (year, party), text in SPEECHES.items() if year in years and party in parties]
    return sum(len(re.findall(rf"\b{words}\b", text)) for text in texts)
