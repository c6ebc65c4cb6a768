"""Spark's daemon, with the large libraries imported before it forks. Each task that fails costs a new worker."""

import runpy
from importlib import import_module

if __name__ == "__main__":
    for library in ("pandas", "numba", "pyarrow.compute", "pyarrow.parquet"):
        import_module(library)
    runpy.run_module("pyspark.daemon", run_name="__main__")
