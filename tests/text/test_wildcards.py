import pyarrow as pa
import pyarrow.compute as pc
import pytest

from cooc.text.wildcards import compiled_pattern, pattern_of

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
        ("ftp://x?b", ["ftp://x?b"]),
        ("ftp://x?*", ["ftp://x?b"]),
        ("*a*a*a*a*a*b", []),
    ],
)
def test_python_and_arrow_find_the_same_words(query, expected):
    assert list(filter(compiled_pattern(query).fullmatch, WORDS)) == expected
    words = pa.array(WORDS)
    assert words.filter(pc.match_substring_regex(words, f"^{pattern_of(query)}$")).to_pylist() == expected
