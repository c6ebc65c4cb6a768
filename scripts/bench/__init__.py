"""Speed benchmarks. Run scripts/benchmark --help."""
