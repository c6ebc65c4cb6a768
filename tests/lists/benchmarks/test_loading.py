import pytest

from cooc.errors import CoocError
from cooc.lists.benchmarks.items import DISTRACTOR, from_table, to_table
from cooc.lists.benchmarks.loading import load_benchmarks, parse_spec
from cooc.store.local import LocalPath
from cooc.text.terms import Spelling
from tests.harness import write


def load(text, seed=0):
    spec = parse_spec(text)
    return load_benchmarks([(spec, LocalPath(spec.path))], Spelling(), seed, lambda _: None)


@pytest.mark.parametrize(
    ("spec", "sizes"),
    [
        *[(f"similarity:wordsim353/combined.{suffix}", [353]) for suffix in ("csv", "tab")],
        ("similarity:wordsim353/set1.tab", [153]),
        ("similarity:wordsim353/agirre/*similarity*", [203]),
        ("similarity:wordsim353/agirre/*relatedness*", [252]),
        ("similarity:rg65", [65]),
        ("similarity:mc30", [30]),
        ("similarity:simlex999", [999]),
        *[(f"synonyms:toefl{file}", [80]) for file in ("", "/toefl.qst", "/EN-TOEFL-80.txt")],
        ("synonyms:esl/ESL.txt", [50]),
        ("synonyms:esl/esl-first40-pipe.txt", [40]),
        ("sentences:li2006", [65, 30]),
        ("sentences:stss131", [64]),
        ("relations:bless", [26_544]),
        ("associations:usf", [72_176]),
    ],
)
def test_the_public_sets(data, monkeypatch, spec, sizes):
    monkeypatch.chdir(data / "benchmarks")
    assert [benchmark.size for benchmark in load(spec)] == sizes


def test_the_right_column_is_the_gold(data, monkeypatch):
    monkeypatch.chdir(data / "benchmarks")
    specs = (
        "similarity:simlex999",
        "similarity:wordsim353/set1.tab",
        "sentences:li2006",
        "sentences:stss131",
        "associations:usf",
    )
    assert [load(spec)[0].items[0].gold for spec in specs] == [1.58, 6.77, 0.01, 1.01, 0.454]
    usf = load(specs[-1])[0]
    assert len({item.group for item in usf.items}) == 5018
    assert {"cue", "null", "none", "true", "false"} <= {word for item in usf.items for word in (item.x, item.y)}


@pytest.mark.parametrize(
    "files",
    [
        {"q.txt": "Groß | riesig | klein | rot\nkalt | eisig | warm | laut\n"},
        {"q.txt": "question word1 word2 word3 correctWord\nGroß klein riesig rot riesig\nkalt warm laut eisig eisig\n"},
        {"q.csv": "id,word,answer,a,b,c\n1,Groß,riesig,klein,riesig,rot\n2,kalt,eisig,eisig,warm,laut\n"},
        {"q.csv": "Groß;klein;riesig;rot;B\nkalt;warm;laut;eisig;C\n"},
        {
            "q.qst": "1.\tGroß\na.\tklein\nb.\triesig\nc.\trot\n\n2.\tkalt\na.\teisig\nb.\twarm\nc.\tlaut\n",
            "q.ans": "2\tx\ta\n\n1\tx\tb\n",
        },
    ],
)
def test_synonym_layouts(tmp_path, files):
    for name, content in files.items():
        write(tmp_path / name, content)
    (benchmark,) = load(f"mine=synonyms:{tmp_path}")
    assert (benchmark.name, len(benchmark.items)) == ("mine", 6)
    assert [(item.x, item.y) for item in benchmark.items if item.gold] == [("groß", "riesig"), ("kalt", "eisig")]


def test_distractors_are_seeded_and_never_a_cues_own(tmp_path):
    path = write(
        tmp_path / "norms.csv",
        "".join(f"w{cue},w{(cue + step) % 30},0.{step}\n" for cue in range(30) for step in (1, 2, 3)),
    )
    (benchmark,) = load(f"associations:{path}")
    for cue in range(30):
        drawn = {item.y for item in benchmark.items if item.x == f"w{cue}" and item.label == DISTRACTOR}
        assert len(drawn) == 3
        assert not drawn & {f"w{(cue + step) % 30}" for step in range(4)}
    assert (
        [benchmark]
        == load(f"associations:{path}")
        == from_table(to_table([benchmark]))
        != load(f"associations:{path}", seed=1)
    )


def test_relations_lose_only_the_final_tag(tmp_path):
    rows = "saw-n\ttool\tevent\tsaw-v\nsaw-n\ttool\tattri\tsharp-toothed-j\nsaw-n\ttool\trandom-n\tx-ray-n\n"
    (benchmark,) = load(f"relations:{write(tmp_path / 'b.txt', rows)}")
    assert [(item.x, item.y, item.gold) for item in benchmark.items] == [
        ("saw", "sharp toothed", 1),
        ("saw", "x ray", 0),
    ]


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("synonyms", "a|b|c|d\ne|f\ng|h|i|j\n", "set.txt, line 2"),
        ("synonyms", "a b c b\nd e f f\ng h i z\n", "line 3: the answer 'z'"),
        ("relations", "a\tk\tmero\tb\na\tk\na\tk\trandom-n\tc\n", "set.txt, line 2"),
        ("sentences", "A cat.;A dog.;1\nA cow.;A hen.\n", "set.txt, line 2"),
        ("similar", "", "Did you mean 'similarity'"),
    ],
)
def test_malformed_sets(tmp_path, kind, content, message):
    with pytest.raises(CoocError, match=message):
        load(f"{kind}:{write(tmp_path / 'set.txt', content)}")
