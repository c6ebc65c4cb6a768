"""The lines in which a word stands, read from the corpus itself and without Spark."""
