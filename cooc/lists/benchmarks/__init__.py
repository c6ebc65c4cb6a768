"""Benchmark files in, typed items out."""
