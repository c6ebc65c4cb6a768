"""Tokens that come ready-made, such as a basket's items, travel as one text with a separator between them."""

from collections.abc import Iterable
from typing import Any

from cooc.text.characters import ITEM_SEPARATOR


def joined_items(items: Iterable[str | None]) -> str:
    """Returns a document's items as one text, in which the item separator marks where each ends."""
    return ITEM_SEPARATOR.join(item.replace(ITEM_SEPARATOR, " ") for item in items if item)


def joined_item_lists(lists: Any) -> Any:
    """Returns an Arrow array of lists of strings as an array of texts, each joined as `joined_items` does."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lists = lists.cast(pa.list_(pa.binary()))
    items = pc.replace_substring(lists.values.fill_null(b""), ITEM_SEPARATOR, " ")
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), ITEM_SEPARATOR.encode())
