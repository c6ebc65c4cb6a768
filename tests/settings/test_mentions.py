import ast
import re
from importlib import import_module

import pytest

from cooc.settings.mentions import respelled
from tests.harness import ROOT

FLAGS_OF_OTHER_PROGRAMS = {"--executor-memory", "--driver-memory", "--add-opens"}


@pytest.fixture(autouse=True)
def every_setting_is_declared():
    import_module("cooc.cli.arguments")


def test_the_terminal_spells_settings_as_flags_and_leaves_other_text_alone():
    message = "`count()` takes `min_count=1`, `all_pairs=True`, `window=(3, 0)`, `format='csv'` and `n`, not '`tea`'."
    expected = "cooc count takes --min-count 1, --all-pairs, --window 3,0, --format csv and -n, not '`tea`'."
    assert respelled(message) == expected


def test_below_the_front_ends_no_message_spells_a_flag_or_names_an_unknown_setting():
    sources = [path for path in (ROOT / "cooc").rglob("*.py") if not {"cli", "explorer"} & set(path.parts)]
    faults = []
    for path in sources:
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                flags = set(re.findall(r"(?<![!-])--[a-z][a-z-]+", node.value)) - FLAGS_OF_OTHER_PROGRAMS
                unknown = re.findall(r"`[a-z_]+(?:=[^`]+)?`", respelled(node.value))
                faults += [(path.name, fault) for fault in (*flags, *unknown)]
    assert len(sources) > 100
    assert faults == []
