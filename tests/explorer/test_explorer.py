"""The explorer in a real browser, and what it answers to odd addresses."""

import csv
import html
import queue
import re
import shlex
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import cooc as api
from cooc.explorer.app import create_app
from cooc.explorer.site import Site
from cooc.store.environment import Environment
from tests.harness import BIN, ROOT, launch
from tests.query import tagged

GROUPED, BARE = ROOT / "tests/fixtures/format-2-groups/counts", ROOT / "tests/fixtures/format-2-groups/bare"


@contextmanager
def exploring(browser, *arguments):
    """A page at the front, which must load nothing from elsewhere, and report no error."""
    server = launch(BIN / "cooc", "explore", *arguments, "--port", 0, "--no-browser", cwd=ROOT)
    try:
        address, key = re.findall(r"(http://127\.0\.0\.1:\d+/)(\S+)", server.stdout.readline())[0]
        page, events = browser.new_page(base_url=address, viewport={"width": 360, "height": 700}), []
        page.set_default_timeout(120_000)
        page.on("request", lambda request: request.url.startswith(address) or events.append(request.url))
        page.on("pageerror", lambda error: events.append(error))
        page.on("console", lambda message: "status of 40" in message.text or events.append(message.text))
        page.goto(key)
        yield page
        assert not events
    finally:
        server.terminate()
        assert "Traceback" not in server.communicate()[1]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_clicking_through_grouped_counts(browser):
    with exploring(browser, GROUPED, "--corpus", tagged.CORPUS) as page:
        assert f"{tagged.frequencies().total():,}" in page.inner_text("#counted") and fits(page)
        page.keyboard.type("go")
        expect(page.locator("#suggestions option")).to_have_count(3, timeout=60_000)
        page.fill("#search", "tea")
        page.keyboard.press("Enter")
        page.wait_for_url("**/?word=tea")
        assert not page.locator(".absent").count() and fits(page)
        page.select_option("[name=measure]", "frequency")
        page.select_option("[name=tag]", "ADJ")
        page.fill("[name=window]", "1,0")
        page.fill("[name=where]", "party=a")
        page.click("text=Apply")
        before = tagged.near("tea/NOUN".__eq__, 1, 0, lambda fields: fields["party"] == "a")["hot/ADJ"]
        assert page.locator("#collocates tbody tr").first.inner_text().split()[:3] == ["hot/ADJ", str(before), "0"]
        page.click("#collocates td a")
        assert "How often the two meet" in page.inner_text("#measures") and fits(page)
        assert (page.locator("#distances rect").count(), page.locator("#lines tr").count()) == (20, 20)
        page.click("text=Keywords")
        page.click("text=party=b")
        assert [page.locator(f"#{side} tbody th").first.inner_text() for side in ("focus", "reference")] == [
            "coffee/NOUN",
            "tea/NOUN",
        ]
        assert fits(page)
        page.goto("/?word=of&min_pair_count=1")
        page.click("#left >> text=a<b>&c/NOUN")
        assert page.inner_text("h1") == "a<b>&c/NOUN" and not page.locator("main b").count()
        page.goto("/?view=lines&word=שלום")
        assert page.get_attribute("table.lines", "dir") == "rtl"


def test_counts_with_nothing_optional_say_what_would_help(browser):
    with exploring(browser, BARE) as page:
        page.goto("/?word=cofee")
        page.click("main >> text=coffee")
        assert "--positions" in page.inner_text("#left") and "--group-by" in page.inner_text("#trend")
        assert page.locator("#network circle").count() == page.locator("#collocates tbody tr").count() > 0
        assert page.locator("#similar li").count() > 2
        page.click("#collocates td a")
        assert "--corpus" in page.inner_text("#lines") and "--positions" in page.inner_text("#distances")
        page.click("text=Keywords")
        assert "--group-by" in page.inner_text("main")


@pytest.fixture(scope="module")
def client():
    client = create_app(Site(Environment(), str(GROUPED), [str(tagged.CORPUS)]), key="secret").test_client()
    client.get("/?key=secret")
    return client


@pytest.mark.parametrize(
    "address",
    [
        "/?word=of&min_pair_count=1&measure=mi",
        "/?word=tea&with=hot&where=party=a",
        "/?view=keywords&where=party=a&near=hot&all_words=yes",
    ],
)
def test_each_table_is_what_its_command_gives(client, cooc, address):
    panels = re.findall(r'csv=(\w+)".*?<code dir="ltr">(.*?)</code>', client.get(address).text, re.DOTALL)
    assert len(panels) > 1
    for name, command in (panel for panel in panels if panel[0] != "network"):
        style = "--output-format" if name == "lines" else "--format"
        typed = list(
            csv.DictReader(
                cooc(*shlex.split(html.unescape(re.sub("</?span>", "", command)))[1:], style, "csv").out.splitlines()
            )
        )
        served = list(csv.DictReader(client.get(f"{address}&csv={name}").text.splitlines()))
        assert typed == served and served
    assert "'=sum/NOUN" in client.get("/?word=of&csv=left").text


@pytest.mark.parametrize(
    "name",
    "word with view csv measure window weight span min_pair_count tag where against near n per bin all_words".split(),
)
def test_a_bad_parameter_gets_a_message(client, name):
    for page in ({"word": "tea"}, {"word": "tea", "with": "hot"}, {"view": "keywords", "where": "party=a"}):
        for value in ("<script>\x00\n*[(", "-1", "9" * 30, "nan", 'year="', "0"):
            answer = client.get("/", query_string=page | {name: value})
            assert answer.status_code in (200, 400, 404) and "<script>" not in answer.text


def test_other_hosts_and_files_are_not_served(client):
    assert client.get("/", headers={"Host": "example.org"}).status_code in (400, 403)
    assert client.get("/static/../site.py").status_code == client.get("/manifest.json").status_code == 404
    assert "the/DET" in client.get("/", query_string={"word": "tea", "stop_words": __file__}).text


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
        assert (answer.status_code, "tea" in answer.text, "fixtures" in answer.text) == (403, False, False)
    assert "secret" not in client.get("/?word=tea&key=secret").text


def test_the_browser_gets_the_key_from_a_private_file(browser, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    explorer = api.open_counts(BARE).explore(port=0)
    try:
        explorer.open_in_browser()
        file = opened.get(timeout=60)
        assert "key" not in file and Path(file.removeprefix("file://")).parent.stat().st_mode & 0o077 == 0
        page = browser.new_page()
        page.goto(file)
        page.click("main >> text=tea")
        assert page.inner_text("h1") == "tea"
    finally:
        explorer.stop()


def test_a_port_in_use(cooc):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cooc.refuses("explore", BARE, "--port", taken.getsockname()[1], "--no-browser")
