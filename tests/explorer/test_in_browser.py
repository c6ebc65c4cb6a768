"""The explorer in a real browser. The tests share that, and a server for each kind of counts."""

import csv
import queue
import re
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

import cooc as api
from cooc.cli.main import main
from tests.explorer.speeches import HOSTILE, READING, SPEECHES, hits, write_speeches
from tests.harness import BIN, ROOT, launch, write
from tests.query import tagged

GROUPED, BARE = ROOT / "tests/fixtures/format-2-groups/counts", ROOT / "tests/fixtures/format-2-groups/bare"
NARROW, WIDE = {"width": 360, "height": 700}, {"width": 1200, "height": 800}
LONG_ITEMS = ["whipped/sour cream", "fruit/vegetable juice", "long life bakery product", "house keeping products"]
ITEMS = [*LONG_ITEMS, *(f"frozen vegetables of kind {number}" for number in range(10))]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explored")
    write_speeches(folder)
    write(folder / "phrases.txt", "united states\n")
    write(folder / "baskets.csv", f"{','.join(ITEMS)}\n" * 5 + "tea,milk\n" * 5 + "tea,caviar\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for arguments in (
            ["speeches", *READING, "--keep-text", "--out", "kept"],
            ["speeches", *READING, "--within-sentences", "--phrases", "phrases.txt", "--out", "by-sentence"],
            ["baskets.csv", "--format", "baskets", "--keep-text", "--out", "baskets"],
        ):
            assert main(["count", *arguments, "--all-pairs"]) == 0
    return folder


@pytest.fixture(scope="module")
def explorers(folder):
    """They start in another folder than the count's, whose metadata has a relative path."""
    running = {
        "kept": api.open_counts(folder / "kept").explore(port=0),
        "by-sentence": api.open_counts(folder / "by-sentence").explore(folder / "speeches", port=0),
        "baskets": api.open_counts(folder / "baskets").explore(port=0),
        "bare": api.open_counts(BARE).explore(port=0),
    }
    yield running
    for explorer in running.values():
        explorer.stop()


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page()
    page.set_default_timeout(60_000)
    page.faults = []
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or page.faults.append(request.url))
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("dialog", lambda dialog: page.faults.append(dialog.message))
    page.on("console", lambda message: "status of 40" in message.text or page.faults.append(message.text))
    return page


@pytest.fixture
def visit(tab, explorers):
    """Opens an address. No page may load anything from elsewhere, or report an error."""

    def visit(parameters="", counts="kept"):
        tab.goto(f"{explorers[counts].address}&{parameters}")
        return tab

    tab.set_viewport_size(WIDE)
    tab.faults.clear()
    yield visit
    assert not tab.faults


def follow(page, selector):
    with page.expect_navigation():
        page.click(selector)


def search(page, text):
    page.fill("#search", text)
    follow(page, "text=Look up")


def apply(page, boxes):
    page.evaluate("document.querySelector('.more')?.setAttribute('open', '')")
    for label, value in boxes.items():
        control = page.locator(f".controls label:text-matches('^{label}') > *").first
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)
    follow(page, ".controls button")


def total(page):
    return int(page.inner_text("#lines .total").split()[0].replace(",", ""))


def words_of(page, panel):
    return page.locator(f"#{panel} tbody th").all_text_contents()


def downloaded(page, panel):
    with page.expect_download() as download:
        page.click(f"#{panel} >> text=CSV")
    with open(download.value.path(), encoding="utf-8") as stream:
        return download.value.suggested_filename, list(csv.DictReader(stream))


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def boxes_of(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")


def test_a_pairs_lines_are_all_there_in_pages_and_in_their_download(visit):
    page = visit("word=health&with=insurance")
    assert total(page) == hits("health insurance") == 84
    seen = page.locator(".lines summary").all_inner_texts()
    while page.locator("[rel=next]").count():
        follow(page, "[rel=next]")
        seen += page.locator(".lines summary").all_inner_texts()
    assert len(set(seen)) == len(seen) == 84 and "Page 5 of 5" in page.inner_text("#lines")
    name, rows = downloaded(page, "lines")
    assert (name, len(rows)) == ("lines-health-insurance.csv", 84)


def test_lines_are_sorted_sampled_and_widened(visit):
    page = visit("view=lines&word=families")
    follow(page, ".sorting >> text=left")
    nearest = [text.split()[-1] for text in page.locator(".before").all_inner_texts()]
    assert nearest == ["large"] * 12 + ["old"] * 8
    follow(page, ".sorting >> text=party")
    follow(page, ".pager >> text=Last")
    assert page.locator(".origin").all_inner_texts() == ["r · 1995_r.txt"] * 4

    apply(page, {"Random sample of": "30"})
    assert "84 hits" in page.inner_text(".total") and "Page 1 of 2" in page.inner_text("#lines")
    first = downloaded(page, "lines")[1]
    follow(page, "text=Draw another sample")
    assert len(first) == 30 and downloaded(page, "lines")[1] != first

    search(page, "peace")
    assert "We want health" not in page.inner_text(".lines")
    page.click(".lines summary")
    assert "We want health" in page.inner_text(".lines") and "year 1990 · party d" in page.inner_text(".lines")
    follow(page, ".passage >> text=America")
    assert page.inner_text("h1") == "america"


def test_the_lines_are_those_that_were_counted(visit):
    assert total(visit("word=war&with=peace")) == len(SPEECHES)
    page = visit("word=war&with=peace", "by-sentence")
    assert page.inner_text(".lead").startswith("0 meetings") and not page.locator(".lines").count()
    # Peace is 5 tokens from `of` only where the phrase is one token.
    page = visit("word=peace&with=of&window=0,5", "by-sentence")
    assert page.inner_text(".lead").startswith("12 meetings") and total(page) == 12
    assert "No line" in visit("word=peace&with=of&window=0,5").inner_text("#lines")


@pytest.mark.parametrize(
    ("parameters", "counts"),
    [
        ("", "kept"),
        ("word=jobs&where=year=1992..&left=3&right=2&bin=2", "kept"),
        ("word=wages&span=10&per=party", "kept"),
        ("word=united states&where=party=r", "by-sentence"),
        ("word=fair wages", "kept"),
        ("word=jobs&with=matter&bin=5", "kept"),
        ('view=frequencies&word="the" [] "families"&where=party=d', "kept"),
        ("view=keywords&where=party=d", "kept"),
        ("view=keywords&where=party=d&near=matter", "kept"),
        ("word=tea", "baskets"),
    ],
)
def test_every_count_leads_to_as_many_meetings_or_hits(visit, parameters, counts):
    page = visit(parameters, counts)
    links = page.locator("a.count").evaluate_all("all => all.map(link => [link.href, link.textContent])")
    assert len(links) > 1
    for address, number in dict.fromkeys(map(tuple, links)):
        text = page.request.get(f"{address}&n=1").text()
        found = re.search(r"make ([\d,]+) co-occurrences", text) or re.search(r"([\d,]+) hits? of", text)
        assert found[1] == number, address


def test_only_the_corpus_that_was_counted_is_taken(cooc, folder):
    counts, speeches = folder / "by-sentence", sorted((folder / "speeches").iterdir())
    assert "in 4 documents" in cooc.refuses("explore", counts, "--no-browser", "--corpus", *speeches[:4])
    for speech in speeches:
        write(f"edited/{speech.name}", speech.read_text().replace("war", "law"))
    assert "other words" in cooc.refuses("explore", counts, "--no-browser", "--corpus", "edited")
    assert "has its text already" in cooc.refuses("explore", folder / "kept", "--no-browser", "--corpus", "edited")


@pytest.mark.parametrize(
    ("parameters", "label", "typed"),
    [
        ("word=health", "Words to the left", "five"),
        ("word=health", "Minimum count", "-1"),
        ("word=health", "In steps of", "ten"),
        ("word=health", "Year from", "199O"),
        ("word=health&with=insurance", "Words to the right", "2,3"),
        ("view=lines&word=health", "Random sample of", "some"),
        ("view=frequencies", "Year to", "1900"),
        ("view=keywords&where=party=d", "Year from", "1990..1992"),
    ],
)
def test_a_mistake_keeps_the_form_and_names_the_control(visit, parameters, label, typed):
    page = visit(parameters)
    apply(page, {"Party": "r", label: typed})
    message = page.locator(".mistake, #trend .absent").inner_text()
    assert f"“{label}”" in message and "--" not in message and "`" not in message
    assert page.get_by_label(label).first.input_value() == typed
    assert page.locator("#where select").input_value() == "party=r"


def test_a_querys_mistake_is_shown_at_its_place(visit):
    page = visit("view=lines&word=war")
    search(page, '"war" [colour="red"]')
    assert page.inner_text(".mistake pre") == page.input_value("#search") == '"war" [colour="red"]'
    assert (page.inner_text(".mistake mark"), page.evaluate("document.activeElement.selectionStart")) == ("c", 7)
    search(page, '"war" []{0,3} "came"')
    assert total(page) == 12 and page.locator(".lines summary b").first.inner_text() == "war. Peace came"


def test_a_search_that_takes_too_long_is_stopped(visit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("cooc.explorer.app.PAGE_SECONDS", 0)
        for view in ("", "lines", "frequencies"):
            page = visit(f'view={view}&word="the" []{{0,9}} "of"')
            assert "took too long" in page.inner_text(".mistake") and page.is_visible(".controls")
    search(page, "the war")
    assert words_of(page, "frequencies") == ["the war"]


def test_a_chosen_part_is_kept_from_page_to_page(visit):
    page = visit("word=matter")
    apply(page, {"Party": "d", "Year from": "1992", "Year to": "1994"})
    search(page, "jobs")
    expected = hits("jobs", range(1992, 1995), "d")
    assert page.inner_text(".lead a.count") == str(expected)
    assert "party=d and year=1992..1994" in page.inner_text("#similar") and "taxes" not in page.inner_text("#similar")
    for step in ("#similar li a", "#network a circle", ".tabs >> text=Lines", "text=Frequency list", "text=Keywords"):
        follow(page, step)
        shown = page.locator("#where :is(input, select)").evaluate_all("all => all.map(control => control.value)")
        assert shown == ["1992", "1994", "party=d"], step


def test_a_keyword_of_the_rest_leads_to_the_rest_or_says_that_it_cannot(visit):
    page = visit("view=keywords&where=year=..1993&all_words=yes&n=200")
    follow(page, "#reference tbody th >> text=jobs")
    assert page.inner_text(".lead a.count") == str(hits("jobs", years=(1994, 1995)))
    assert "year not up to 1993" in page.inner_text("#where")
    page = visit("view=keywords")
    follow(page, "main li >> text=d")
    follow(page, "#reference tbody th >> text=taxes")
    assert page.locator("#where option:checked").inner_text() == "all but d"
    assert "lead to the whole corpus" in visit("view=keywords&where=party=d&where=year=..1993").inner_text("#reference")


def test_no_search_is_a_dead_end(visit):
    for view in ("", "lines", "frequencies"):
        page = visit(f"view={view}&word=tea", "baskets")
        search(page, "sour cream")
        follow(page, ".mistake >> text=whipped/sour cream")
        assert page.inner_text("h1") == "whipped/sour cream" and not page.locator(".mistake").count()
    page.fill("#search", "sour")
    expect(page.locator("#suggestions option")).to_have_text(["whipped/sour cream"], timeout=60_000)
    assert total(visit("word=caviar", "baskets")) == 1

    page = visit()
    search(page, "google")
    assert total(page) == 1 and sorted(words_of(page, "collocates")) == ["defense", "matter"]
    search(page, "United States")
    assert total(page) == 12 and sorted(words_of(page, "right")) == ["america", "good", "last", "lower"]
    page = visit("word=hot tea", "bare")
    follow(page, ".offer")
    assert page.inner_text("h1") == "hot with tea"


def test_function_words_are_one_click_away(visit):
    page = visit("word=insurance")
    assert words_of(page, "collocates")[0] == "families" and not {"the", "for"} & set(words_of(page, "collocates"))
    follow(page, "text=Show them")
    search(page, "health")
    assert {"the", "for"} <= set(words_of(page, "collocates"))


def test_the_frequency_list(visit):
    page = visit("view=frequencies&n=20")
    commonest = page.locator("#frequencies tbody tr").first.inner_text().split()
    assert commonest[:2] == ["and", str(hits("and"))] and commonest[3] == "12" and 0 < float(commonest[4]) < 0.1
    different = set(re.findall(r"\w+", " ".join(SPEECHES.values()).lower()))
    name, rows = downloaded(page, "frequencies")
    assert (name, {row["word"] for row in rows}) == ("frequencies.csv", different)
    follow(page, "text=More rows")
    assert len(words_of(page, "frequencies")) == 50
    search(page, "the * families")
    assert len(words_of(page, "frequencies")) == 7


def test_more_rows_the_trends_numbers_and_what_a_measure_means(visit):
    page = visit("word=jobs&n=2")
    assert len(words_of(page, "collocates")) == 2 < len(downloaded(page, "collocates")[1])
    apply(page, {"Rows": "50", "Measure": "lrc"})
    assert len(words_of(page, "collocates")) > 2 and "could be chance" in page.inner_text("p.meaning")
    page.click("text=The numbers")
    rows = [row.split()[:2] for row in page.locator("#trend tbody tr").all_inner_texts()]
    assert rows == [[str(year), str(hits("jobs", [year]))] for year in range(1990, 1996)]
    assert "could be chance" in visit("view=keywords&where=party=d").inner_text("p.meaning")


def test_a_narrow_screen_shows_every_page_and_both_words_of_each_line(visit, tab):
    tab.set_viewport_size(NARROW)
    for parameters in ("", "word=health", "word=united states", "view=frequencies", "view=keywords&where=party=d"):
        assert fits(visit(parameters)), parameters
    page = visit("view=lines&word=spoke&with=matter&window=0,20")
    marked = page.locator(".lines summary :is(b, mark)")
    assert marked.all_inner_texts() == ["spoke", "matter"] * 12 and fits(page)
    assert all(0 <= box["left"] < box["right"] <= NARROW["width"] for box in boxes_of(page, ".lines summary > *"))


def test_long_labels_hide_nothing_in_the_network(visit):
    page = visit("word=long life bakery product", "baskets")
    labels, nodes = boxes_of(page, ".network text"), boxes_of(page, ".network circle")
    assert (len(labels), len(nodes)) == (13, 12)
    assert " ".join(page.locator(".centre tspan").all_text_contents()) == "long life bakery product"
    for one, other in combinations(labels + nodes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert across < 1 or down < 1


def test_text_stays_text(visit):
    page = visit("view=lines&word=google")
    page.click(".lines summary")
    assert HOSTILE in page.inner_text(".passage") and not page.locator("main script").count()
    assert downloaded(visit("view=lines&word=matter sum"), "lines")[1][0]["node"] == "matter. =SUM"
    search(page, '"<b>é/\\\\"|"x"')
    assert not page.locator("h1 b").count()


def test_the_command_on_tagged_counts_and_their_corpus(tab):
    arguments = (GROUPED, "--corpus", tagged.CORPUS, "--port", 0, "--no-browser")
    server = launch(BIN / "cooc", "explore", *arguments, cwd=ROOT, env={"PYTHONPATH": str(ROOT)})
    try:
        page = tab
        address, key = re.findall(r"(http://127\.0\.0\.1:\d+/)(\S+)", server.stdout.readline())[0]
        page.goto(address + key)
        assert f"{tagged.frequencies().total():,}" in page.inner_text("#counted")
        page.keyboard.type("go")
        expect(page.locator("#suggestions option")).to_have_count(3, timeout=60_000)
        search(page, "tea")
        assert not page.locator(".absent").count()
        window = {"Words to the left": "1", "Words to the right": "0"}
        apply(page, {"Measure": "frequency", "Tag": "ADJ", "Party": "a", **window})
        before = tagged.near("tea/NOUN".__eq__, 1, 0, lambda fields: fields["party"] == "a")["hot/ADJ"]
        assert page.locator("#collocates tbody tr").first.inner_text().split()[:3] == ["hot/ADJ", str(before), "0"]
        follow(page, "#collocates .score")
        assert "How often the two meet" in page.inner_text("#measures")
        assert (page.locator("#distances rect").count(), total(page)) == (20, before)
        page.goto(f"{address}?word=of&min_pair_count=1")
        follow(page, "#left >> text=a<b>&c/NOUN")
        assert page.inner_text("h1") == "a<b>&c/NOUN" and not page.locator("h1 b").count()
        page.goto(f"{address}?view=lines&word=שלום")
        assert page.get_attribute(".lines details", "dir") == "rtl"
    finally:
        server.terminate()
        assert "Traceback" not in server.communicate()[1]


def test_counts_with_nothing_optional_say_what_would_help(visit):
    page = visit("word=cofee", "bare")
    follow(page, "main >> text=coffee")
    assert "--positions" in page.inner_text("#left") and "--group-by" in page.inner_text("#trend")
    assert page.locator("#network circle").count() == 12
    assert page.locator("#similar li").count() > 2
    follow(page, "#collocates .score")
    assert "--corpus" in page.inner_text("#lines") and "--positions" in page.inner_text("#distances")
    follow(page, "text=Keywords")
    assert "--group-by" in page.inner_text("main")


def test_the_browser_gets_the_key_from_a_private_file(browser, explorers, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    explorers["bare"].open_in_browser()
    file = opened.get(timeout=60)
    assert "key" not in file and Path(file.removeprefix("file://")).parent.stat().st_mode & 0o077 == 0
    page = browser.new_page()
    page.goto(file)
    page.click("main >> text=tea")
    assert page.inner_text("h1") == "tea"
