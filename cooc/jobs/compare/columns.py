"""The columns that the tables of words and of pairs share."""

import numpy as np
import pyarrow as pa

from cooc.measures.keyness import KEYNESS_COLUMNS, keyness
from cooc.store.buffers import Array


def comparison_schema(keys: list[str], is_whole: bool = True) -> pa.Schema:
    """Returns the schema of a table with these columns of words. Weighted counts are no whole numbers."""
    columns = dict.fromkeys(keys, pa.string())
    columns |= dict.fromkeys(["f_focus", "f_reference"], pa.int64() if is_whole else pa.float64())
    return pa.schema(columns | dict.fromkeys(KEYNESS_COLUMNS, pa.float64()))


def keyness_columns(focus: Array, reference: Array, sizes: tuple[int, int], tests: int) -> dict[str, pa.Array]:
    """Returns both frequencies and the measures. These are worked out once for each different pair of frequencies."""
    in_focus, in_reference = (pa.array(frequencies).dictionary_encode() for frequencies in (focus, reference))
    width = len(in_reference.dictionary)
    combined = in_focus.indices.to_numpy().astype(np.int64) * width + in_reference.indices.to_numpy()
    encoded = pa.array(combined).dictionary_encode()
    focus_codes, reference_codes = np.divmod(encoded.dictionary.to_numpy(), width)
    measures = keyness(
        in_focus.dictionary.to_numpy()[focus_codes].astype(np.float64),
        in_reference.dictionary.to_numpy()[reference_codes].astype(np.float64),
        *sizes,
        tests,
    )
    columns = {"f_focus": pa.array(focus), "f_reference": pa.array(reference)}
    for name in KEYNESS_COLUMNS:
        columns[name] = pa.array(measures[name], from_pandas=True).take(encoded.indices)
    return columns
