"""Topics as people have them: a topic on each line, MALLET's keys, JSON, or the lists of a topic model's library."""
