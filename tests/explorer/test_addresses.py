"""What the explorer answers to an address, odd ones too."""

import csv
import html
import re
import shlex
import socket
from urllib.parse import unquote
from urllib.request import ProxyHandler, build_opener

import pytest

import cooc as api
from cooc.cli.main import main
from cooc.explorer.app import create_app
from cooc.explorer.controls import CONTROLS
from cooc.explorer.site import Site
from cooc.store.environment import Environment
from tests.harness import ROOT
from tests.query import tagged

BARE = ROOT / "tests/fixtures/format-2-groups/bare"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    counts = tmp_path_factory.mktemp("tagged") / "counts"
    options = ["--tags", "--all-pairs", "--min-count", "1", "--group-by", "year,party", "--keep-text"]
    assert main(["count", str(tagged.CORPUS), *options, "--out", str(counts)]) == 0
    client = create_app(Site(Environment(), str(counts)), key="secret").test_client()
    client.get("/?key=secret")
    return client


@pytest.mark.parametrize(
    "address",
    [
        "/?word=of&min_pair_count=1&measure=mi&n=2",
        "/?word=hot tea&left=2&right=1",
        "/?word=tea&with=hot&where=party=a",
        "/?view=lines&word=tea&sort=party&sample=30&seed=2",
        "/?view=frequencies&where.year.from=1998&n=3",
        "/?view=keywords&where=party=a&near=hot&all_words=yes",
    ],
)
def test_each_table_is_what_its_command_gives_and_its_download_has_all_the_rows(client, cooc, address):
    panels = re.findall(r'csv=(\w+)".*?<code dir="ltr">(.*?)</code>', client.get(address).text, re.DOTALL)
    assert panels
    for name, command in (panel for panel in panels if panel[0] != "network"):
        arguments = shlex.split(html.unescape(re.sub("</?span>", "", command)))[1:]
        style = "--output-format" if name == "lines" else "--format"
        typed = list(csv.DictReader(cooc(*arguments, style, "csv").out.splitlines()))
        served = list(csv.DictReader(client.get(f"{address}&csv={name}").text.splitlines()))
        assert typed and all(row in served for row in typed)
        if arguments[0] not in ("pair", "trend"):
            cuts = ["-n"] if "sample" in address else ["-n", "--sample"]  # a phrase's page shows just a few lines
            for flag in set(cuts).intersection(arguments):
                del arguments[arguments.index(flag) : arguments.index(flag) + 2]
            assert served == list(csv.DictReader(cooc(*arguments, "-n", 100_000, style, "csv").out.splitlines()))


def test_a_download_keeps_text_as_text_in_its_cells_and_its_name(client):
    assert "'=sum/NOUN" in client.get("/?word=of&csv=left").text
    question = {
        "view": "lines",
        "word": "שלום|tea/NOUN\r\n*",
        "where": ["party!=b", "year=1996..1999"],
        "csv": "lines",
    }
    name = client.get("/", query_string=question).headers["Content-Disposition"].partition("UTF-8''")[2]
    assert unquote(name) == "lines-שלום-tea-NOUN-party-not-b-year-from-1996-up-to-1999.csv"


@pytest.mark.parametrize(
    "name", [*CONTROLS, *"word with view csv page left right where.year.from function_words".split()]
)
def test_a_bad_parameter_gets_a_message(client, name):
    for page in (
        {"word": "tea", "n": 2},
        {"word": "tea", "with": "hot", "n": 2},
        {"view": "lines", "word": "tea", "with": "hot", "sample": 5},
        {"view": "frequencies", "n": 2},
        {"view": "keywords", "where": "party=a"},
    ):
        for value in ("<script>\x00\n*[(", "-1", "9" * 30, "nan", 'year="', "0"):
            answer = client.get("/", query_string=page | {name: value})
            assert answer.status_code in (200, 400, 404) and "<script>" not in answer.text


def test_other_hosts_and_files_are_not_served(client):
    assert client.get("/", headers={"Host": "example.org"}).status_code in (400, 403)
    assert client.get("/static/../site.py").status_code == client.get("/manifest.json").status_code == 404
    assert (
        "the/DET"
        in client.get("/", query_string={"word": "tea", "function_words": "show", "stop_words": __file__}).text
    )


def test_whoever_lacks_the_key_gets_nothing(client):
    stranger = client.application.test_client()
    for address in (
        "/",
        "/?view=lines&word=tea",
        "/?view=lines&word=tea&csv=lines&key=secre",
        "/suggest?start=t",
        "/no",
    ):
        answer = stranger.get(address)
        assert (answer.status_code, "tea" in answer.text, "tagged" in answer.text) == (403, False, False)
    assert "secret" not in client.get("/?word=tea&key=secret").text


def test_a_port_in_use(cooc):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cooc.refuses("explore", BARE, "--port", taken.getsockname()[1], "--no-browser")


@pytest.mark.parametrize(
    ("text", "word", "shown"),
    [
        ("der Tee und die Milch", "tee", {"milch"}),
        ("the tea and the die", "tea", {"die"}),
        ("tea milk sugar water die", "tea", {"milk", "sugar", "water", "die"}),
    ],
)
def test_the_function_words_are_those_of_the_texts_language(tmp_path, text, word, shown):
    api.count([text] * 5, out=tmp_path / "counts", all_pairs=True, cores=1)
    client = create_app(Site(Environment(), str(tmp_path / "counts")), key="key").test_client()
    rows = csv.DictReader(client.get(f"/?key=key&word={word}&csv=collocates").text.splitlines())
    assert {row["y"] for row in rows} == shown


def test_counts_of_listed_pairs_take_their_corpus_until_the_explorer_stops(tmp_path, monkeypatch):
    texts = ["Green tea is hot.", "Hot tea, cold milk."]
    counts = api.count(texts, out=tmp_path / "counts", pairs=[("tea", "hot")], cores=1)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    explorer = counts.explore(texts, port=0)
    try:
        page = build_opener(ProxyHandler({})).open(f"{explorer.address}&word=tea&with=hot").read().decode()
        assert "2 hits of" in page and list(scratch.rglob("*.parquet"))
    finally:
        explorer.stop()
    assert not list(scratch.rglob("*.parquet"))


def test_a_pair_with_a_phrase_leads_to_its_lines(client):
    page = client.get("/?word=hot tea&with=of")
    assert page.status_code == 200 and 'id="lines"' in page.text and 'id="measures"' not in page.text
