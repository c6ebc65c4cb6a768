"""Words as vectors, their neighbours, and exports. One process holds the matrix; docs/similarity.md says how large."""
