"""Small files as people and spreadsheets save them: lists of pairs and words, topics, and benchmarks."""
