"""The tokenizer and the counters, compiled by numba, over NumPy and Arrow buffers. No Spark in here."""
