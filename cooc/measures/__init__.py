"""The association measures. Each formula is written once, and runs on Spark columns and on NumPy arrays."""
