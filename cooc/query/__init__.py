"""Reads stored counts with pyarrow and NumPy alone. Start-up time is the budget: no JVM, pandas or numba."""
