"""The merge job, which adds up the counts of separate corpora."""
