"""Samples, orders, pages and contexts, which are the same from kept text and from the corpus."""

import random
from collections import Counter

import pytest

import cooc as api
from cooc.query.concordance import files, search
from tests import reference
from tests.harness import divide_finely, write
from tests.query.concordance.kept import WHOLE_DOCUMENT, count, places_of, write_corpus

CORPUS = reference.random_corpus(seed=9, documents=24, words=9)
DOCUMENTS = reference.pieces_of(CORPUS)
QUERY = "é1|я2 *"
HITS = [
    (number, start, start + 2)
    for number, tokens in enumerate(DOCUMENTS, 1)
    for start, word in enumerate(tokens[:-1])
    if word in ("é1", "я2")
]
ORDERS = {
    None: lambda number, start, end: 0,
    "left": lambda number, start, end: DOCUMENTS[number - 1][:start][::-1][:3],
    "right": lambda number, start, end: DOCUMENTS[number - 1][end:][:3],
    "node": lambda number, start, end: DOCUMENTS[number - 1][start:end],
    "part": lambda number, start, end: "odd" if number % 2 else "even",
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("text") / "c.jsonl", CORPUS)


@pytest.fixture(scope="module")
def counts(file):
    with pytest.MonkeyPatch.context() as monkeypatch:
        divide_finely(monkeypatch, task_cost=30_000)
        return count(file, engine="process", partitions=3)


@pytest.fixture(params=["kept text", "corpus"])
def text(request, file, counts, monkeypatch):
    monkeypatch.setattr(files, "_SPLIT_BYTES", 700)
    monkeypatch.setattr(files, "_CHUNK_TOKENS", 40)
    return counts if request.param == "kept text" else api.Corpus(file)


@pytest.mark.parametrize("sort", ORDERS)
def test_pages_follow_one_order(text, sort):
    expected = sorted(HITS, key=lambda hit: ORDERS[sort](*hit))
    for skip, n in ((0, 2), (2, 9), (len(HITS) - 3, 20)):
        page = text.lines(query=QUERY, sort=sort, skip=skip, n=n, **WHOLE_DOCUMENT)
        assert places_of(page) == expected[skip : skip + n]
        assert page.attrs["hits"] == len(HITS) > 100


def test_a_sample_goes_by_its_seed_and_not_by_how_the_text_was_cut(text, file):
    def sample(source, **options):
        return places_of(source.lines(query=QUERY, sample=30, **options, **WHOLE_DOCUMENT))

    drawn = sample(text)
    assert drawn == sample(count(file)) and drawn != sample(text, seed=1)
    assert drawn == sorted(set(drawn) & set(HITS)) and len(drawn) == 30
    assert sample(text, sort="right") == sorted(drawn, key=lambda hit: ORDERS["right"](*hit))
    assert sample(text, skip=10, n=5) == drawn[10:15]


def test_every_hit_is_as_likely_to_be_drawn():
    counts = api.count(["tea " * 8, "tea", "tea"], all_pairs=True, keep_text=True)
    drawn = Counter(hit for seed in range(300) for hit in places_of(counts.lines("tea", sample=3, seed=seed)))
    assert len(drawn) == 10 and all(60 < times < 120 for times in drawn.values())  # 90, with a deviation of 8


def test_the_headline_gives_the_total_and_says_which_lines_these_are(cooc):
    cooc("count", write("c.txt", "tea tea\n" * 15), "--all-pairs", "--keep-text", "--out", "counts")
    for options, said in {
        "": "30 hits of 'tea', in 15 documents: the first 20 lines.",
        "--all": "all their lines",
        "--skip 20": "lines 21 to 30",
        "--sample 5 --sort left": "a random sample of 5, sorted by the words to the left",
    }.items():
        outcome = cooc("lines", "counts", "--word", "tea", *options.split())
        assert said in outcome.out + outcome.err


def test_a_sentence_as_context_has_its_quotes_and_no_more():
    texts = ["It was late. “Is the tea hot?” Nobody knew. Tea!"]
    for source in (api.Corpus(texts), api.count(texts, all_pairs=True, keep_text=True)):
        lines = source.lines("tea", context="sentence")
        assert (lines.left + lines.node + lines.right).tolist() == ["“Is the tea hot?”", "Tea!"]


@pytest.mark.parametrize("tokenizer", ["unicode", "letters", "whitespace"])
def test_each_token_is_cut_from_the_kept_text_where_it_stands(tokenizer):
    rng = random.Random(tokenizer)
    pieces = ["tea", "Don't", "3.5", "é", "茶很好", "—", "“", "x-ray", "a_b", "😀", ". ", " ", " ", " ", "\u00a0"]
    texts = ["tea " + "".join(rng.choices(pieces, k=rng.randint(1, 25))) for _ in range(40)]
    tokenize = {"unicode": reference.icu_words, "whitespace": str.split}.get(
        tokenizer, lambda text: reference.tokenize(text, keep_case=True)
    )
    counts = api.count(texts, all_pairs=True, keep_text=True, tokenizer=tokenizer)
    lines = counts.lines(query="[]", all=True, **WHOLE_DOCUMENT)
    assert lines.node.tolist() == [token for text in texts for token in tokenize(text)]
    for line in lines.itertuples():
        assert (line.left + line.node + line.right).split() == texts[line.document - 1].split()


def test_more_lines_than_the_limit_are_refused(cooc, monkeypatch):
    monkeypatch.setattr(search, "MAX_LINES", 5)
    write("c.txt", "tea " * 6)
    assert "--sample" in cooc.refuses("lines", "c.txt", "--word", "tea", "--all")
    assert len(cooc.json("lines", "c.txt", "--word", "tea", "--sample", 5)) == 5


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("lines plain --word tea", "--keep-text"),
        ("frequencies plain --query tea", "--keep-text"),
        ("top plain --query tea", "--keep-text"),
        ("lines kept --word tea --keep-case", "--keep-case"),
        ("lines kept --word tea --sort year", "--group-by"),
        ("lines kept c.txt --word tea", "either"),
        ("lines kept --word tea --all -n 3", "--all"),
        ("lines kept", "--word"),
    ],
)
def test_what_the_counts_cannot_give_is_refused(cooc, command, said):
    cooc("count", write("c.txt", "hot tea"), "--all-pairs", "--out", "plain")
    cooc("count", "c.txt", "--all-pairs", "--keep-text", "--out", "kept")
    assert said in cooc.refuses(*command.split())


def test_on_counts_the_format_is_that_of_the_answer(cooc):
    cooc("count", write("c.txt", "hot tea"), "--all-pairs", "--keep-text", "--out", "counts")
    header, line = cooc("lines", "counts", "--word", "tea", "--format", "csv").out.splitlines()
    assert header == "source,document,name,left,node,right" and line.endswith("c.txt,1,,hot ,tea,")


def test_a_table_of_lines_has_the_fields_of_their_groups(cooc):
    write("c.csv", "text,year,source\nhot tea,2001,web\ntea time,1990,book\n")
    cooc("count", "c.csv", "--all-pairs", "--keep-text", "--group-by", "year,source", "--out", "counts")
    header, *lines = cooc("lines", "counts", "--word", "tea", "--format", "csv").out.splitlines()
    assert header == "source,document,name,left,node,right,year,source_value"
    assert [line.split(",")[-2:] for line in lines] == [["2001", "web"], ["1990", "book"]]
    assert api.open_counts("counts").lines("tea", sort="source").year.tolist() == [1990, 2001]
    shown = cooc("lines", "counts", "--word", "tea", "--sort", "year").out.splitlines()
    assert [line.partition("c.csv")[2] for line in shown] == [":2 year=1990", ":1 year=2001"]
