"""Decides what an absent count means: 0 where the count job looked, and null where it did not."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from cooc.settings import CountSettings

COUNT_COLUMNS = ("f_x", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_x", "w_y", "w_xy")


def with_status(rows: DataFrame, settings: CountSettings) -> DataFrame:
    is_same_word = F.col("x") == F.col("y")
    was_sought = (
        F.col("in_scope")
        & (F.col("listed_x") | F.col("listed_y"))
        & (F.col("f_x") >= settings.min_count)
        & (F.col("f_y") >= settings.min_count)
        & F.lit(settings.min_pair_count == 1)
    )

    def of_term(name: str) -> Column:
        return F.when(F.col(name) > 0, F.col(name))

    def of_pair(kind: str) -> Column:
        both_have_one = (F.col(f"{kind}_x") > 0) & (F.col(f"{kind}_y") > 0)  # a phrase has no w
        when_absent = F.when(is_same_word, of_term(f"{kind}_x")).when(was_sought & both_have_one, 0)
        return F.coalesce(F.col(f"{kind}_xy"), when_absent)

    def is_unknown(side: str) -> Column:
        is_phrase = F.col(side).contains(" ")
        return F.coalesce(F.col(f"f_{side}") == 0, ~is_phrase)

    status = (
        F.when(is_unknown("x") | is_unknown("y"), "unknown_word")
        .when(of_pair("f").isNull(), "not_counted")
        .otherwise("ok")
    )
    counts = [(of_pair(name[0]) if name.endswith("xy") else of_term(name)).alias(name) for name in COUNT_COLUMNS]
    extras: list[Column | str] = ["max_x", "max_y", "in_scope", is_same_word.alias("same_word")]
    return rows.select("x", "y", "span", status.alias("status"), *counts, *extras)
