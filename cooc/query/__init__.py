"""The questions. Each is one function that chooses its own defaults and returns an `Answer`, which a front end shows.

Start-up time is the budget, so they read stored counts with pyarrow and NumPy alone: no JVM, pandas or numba.
"""
