import pyarrow as pa
import pyarrow.compute as pc
import pytest

from cooc.text.wildcards import pattern_of

WORDS = ["tea", "teas", "team", "ta", "t.a", "[t]ea", "why?", "whys", "ftp://x?b", "ftp://x/b", "a" * 1000]


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("tea*", ["tea", "teas", "team"]),
        ("t?a", ["tea", "t.a"]),
        ("t**a", ["tea", "ta", "t.a"]),
        ("t.a", ["t.a"]),
        ("[t]*", ["[t]ea"]),
        ("why?", ["why?"]),
        ("te??", ["teas", "team"]),
        ("ftp://x?b", ["ftp://x?b"]),
        ("ftp://x?*", ["ftp://x?b"]),
        ("*a*a*a*a*a*b", []),
    ],
)
def test_a_pattern_finds_whole_words(query, expected):
    words = pa.array(WORDS)
    assert words.filter(pc.match_substring_regex(words, f"^{pattern_of(query)}$")).to_pylist() == expected
