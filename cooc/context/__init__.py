"""Words as vectors of their contexts. One process holds the matrix; docs/similarity.md says how large it may be."""
