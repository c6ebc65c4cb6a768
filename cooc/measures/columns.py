"""The measures as native Spark expressions."""

import math
from collections.abc import Mapping
from contextlib import nullcontext

from pyspark.sql import Column
from pyspark.sql import functions as F

from cooc.measures.catalog import MEASURES, apply_measure, checked_delta, checked_measure
from cooc.measures.contingency import Operations

SPARK = Operations(
    ln=lambda value: F.coalesce(F.log(value), F.lit(-math.inf)),  # Spark's ln(0) is null
    ln1p=F.log1p,
    sqrt=F.sqrt,
    least=lambda a, b: F.least(a, F.lit(b)),
    greatest=lambda a, b: F.greatest(a, F.lit(b)),
    where=lambda condition, a, b: F.when(condition, a).otherwise(b),
    number=lambda value: F.lit(value).cast("double"),
    is_known=lambda column: column.isNotNull(),
    is_always_known=lambda column: False,
    quietly=nullcontext,
)


def measure_column(name: str, counts: Mapping[str, Column], delta: float) -> Column:
    return apply_measure(SPARK, name, counts.__getitem__, delta).alias(name)


def measure_of_inputs(name: str, inputs: Mapping[str, Column | str | float], delta: float) -> Column:
    """Returns a measure over these inputs. Each is a Column, a column's name or a number."""
    needed = MEASURES[checked_measure(name, MEASURES)].inputs
    # An input that is left out is the column of the same name.
    given = {**{key: key for key in needed}, "same_word": 0, **inputs}
    columns = {key: F.col(value) if isinstance(value, str) else F.lit(value) for key, value in given.items()}
    return measure_column(name, columns, checked_delta(delta))
