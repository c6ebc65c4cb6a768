"""From what a user types to a query."""

import re

from cooc.errors import CoocError
from cooc.limits import MAX_HIT_TOKENS, MAX_QUERY_CHARACTERS
from cooc.query.concordance.plain import parse_plain
from cooc.query.concordance.steps import Query
from cooc.text.terms import Spelling

_SIGN_OF_CQL = re.compile(r'["“„\[\]]|^\s*<')


def is_cql(text: str) -> bool:
    return bool(_SIGN_OF_CQL.search(text))


def has_query_syntax(text: str) -> bool:
    """Returns whether it is CQL, or has a choice of words."""
    return is_cql(text) or "|" in text


def parse_query(text: str, spelling: Spelling) -> Query:
    """Takes words in a row, or CQL."""
    text = text.encode(errors="replace").decode()
    if len(text) > MAX_QUERY_CHARACTERS or text.count("(") + text.count("!") > MAX_HIT_TOKENS:
        raise CoocError(
            f"A query may have {MAX_QUERY_CHARACTERS:,} characters, with {MAX_HIT_TOKENS} parentheses and negations "
            "among them. Shorten it."
        )
    if is_cql(text):
        from cooc.query.concordance.cql import parse_cql  # deferred: its parser is slow to import

        query = parse_cql(text, spelling)
    else:
        query = parse_plain(text, spelling)
    if not any(step.least for step in query):
        raise CoocError(
            "Every token of the query is optional, so it would match anywhere. Let one of them be required."
        )
    if (longest := sum(step.most for step in query)) > MAX_HIT_TOKENS:
        raise CoocError(f"A hit may have {MAX_HIT_TOKENS} tokens, and this query allows {longest:,}. Narrow its gaps.")
    return query
