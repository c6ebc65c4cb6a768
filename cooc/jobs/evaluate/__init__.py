"""The benchmarks' protocols and their statistics, on NumPy and SciPy, and the report."""
