"""The terminal, Python and the explorer give the same answer to the same question, each in its own spelling."""

import html
import io

import pandas as pd
import pytest

import cooc as api
from cooc.explorer.app import create_app
from cooc.explorer.site import Site
from cooc.store.environment import Environment
from tests.harness import ROOT
from tests.query import tagged

COUNTS = ROOT / "tests/fixtures/format-2-groups/counts"
QUESTIONS = [
    ("top tea", "word=tea&function_words=show&csv=collocates", lambda counts: counts.top("tea")),
    (
        "top govern* --measure llr --where party=a -n 3",
        "word=govern*&measure=llr&where=party=a&n=3&function_words=show&csv=collocates",
        lambda counts: counts.where(party="a").top("govern*", measure="llr", n=3),
    ),
    (
        "top tea --measure nss",
        "word=tea&measure=nss&function_words=show&csv=collocates",
        lambda counts: counts.top("tea", measure="nss"),
    ),
    ("pair tea hot", "word=tea&with=hot&csv=measures", lambda counts: counts.pair("tea", "hot")),
    ("pair tea hot --span 10", "word=tea&with=hot&span=10&csv=measures", lambda c: c.pair("tea", "hot", span=10)),
    ("trend jobs --per year", "word=jobs&csv=trend", lambda counts: counts.trend("jobs", per="year")),
    (
        "trend tea hot --per year --per party",
        "word=tea&with=hot&per=year&per=party&csv=trend",
        lambda counts: counts.trend("tea", "hot", per=["year", "party"]),
    ),
    (
        "keywords --where party=a --where year=1998.. --against party=b",
        "view=keywords&where=party=a&where=year=1998..&against=party=b&csv=focus",
        lambda counts: counts.where(party="a", year=(1998, None)).keywords(against={"party": "b"}),
    ),
    ("similar tea -n 15", "word=tea&n=15&csv=similar", lambda counts: counts.similar("tea", n=15)),
]


@pytest.fixture(scope="module")
def explorer():
    client = create_app(Site(Environment(), str(COUNTS)), key="key").test_client()
    client.get("/?key=key")
    return client


def table_in(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(("typed", "address", "ask"), QUESTIONS, ids=[typed for typed, _, _ in QUESTIONS])
def test_the_same_rows_and_the_same_headline(cooc, explorer, typed, address, ask):
    command, *options = typed.split()
    _, printed, said = cooc(command, COUNTS, *options, "--format", "csv")
    headline = said.splitlines()[-1]
    assert explorer.get(f"/?{address}").text.startswith(printed)  # a download has all the rows
    assert headline in html.unescape(explorer.get(f"/?{address.partition('&csv')[0]}").text)

    answer = ask(api.open_counts(COUNTS))
    assert answer.attrs["about"].startswith(headline)
    frame = answer.to_frame().T if isinstance(answer, pd.Series) else answer
    assert len(frame) > 0
    words = frame.map(lambda cell: f"'{cell}" if str(cell).startswith("=") else cell)  # as CSV guards a formula
    pd.testing.assert_frame_equal(table_in(words.to_csv(index=False)), table_in(printed))


def test_each_spells_a_setting_as_its_user_knows_it(cooc, explorer):
    assert "Lower --min-pair-count" in cooc("top", COUNTS, "tea", "--min-pair-count", 9999).out
    assert "Lower `min_pair_count`" in api.open_counts(COUNTS).top("tea", min_pair_count=9999).attrs["about"]
    assert "Lower “Minimum count”" in explorer.get("/?word=tea&min_pair_count=9999").text


def test_an_answer_says_what_it_is_about():
    part = tagged.frequencies(lambda fields: fields["party"] == "a")
    partners = [n for n in tagged.near("tea/NOUN".__eq__, 5, 5, lambda f: f["party"] == "a").values() if n >= 3]
    about = api.open_counts(COUNTS).top("tea", where="party=a", n=2).attrs
    assert (about["window"], about["min_pair_count"], about["total_rows"]) == ((5, 5), 3, len(partners))
    assert about["parts"] == [{"name": "party=a", "tokens": part.total()}]
    assert f"the best 2 of {len(partners)} seen at least 3 times" in about["about"]
