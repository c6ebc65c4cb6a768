"""The measures as native Spark expressions."""

import math
import operator
from collections.abc import Mapping
from functools import reduce

from pyspark.sql import Column
from pyspark.sql import functions as F

from cooc.measures.catalog import MEASURES
from cooc.measures.contingency import Contingency, Operations

SPARK = Operations(
    ln=lambda value: F.coalesce(F.log(value), F.lit(-math.inf)),  # Spark's ln(0) is null
    ln1p=F.log1p,
    sqrt=F.sqrt,
    least=lambda a, b: F.least(a, F.lit(b)),
    greatest=lambda a, b: F.greatest(a, F.lit(b)),
    where=lambda condition, a, b: F.when(condition, a).otherwise(b),
)


def measure_column(name: str, counts: Mapping[str, Column], delta: float) -> Column:
    """Null wherever an input is null or a word's count is 0."""
    measure = MEASURES[name]
    # Doubles from the start: a product of two corpus counts overflows a long.
    both, x, y, total, *extras = (counts[key].cast("double") for key in measure.inputs)
    conditions = [both >= 0, x > 0, y > 0, total > 0, *(extra.isNotNull() for extra in extras)]
    value = measure.formula(Contingency(SPARK, delta, both, x, y, total, *extras))
    return F.when(reduce(operator.and_, conditions), value).alias(name)
