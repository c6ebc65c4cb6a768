"""The coherence of a topic model's topics."""
