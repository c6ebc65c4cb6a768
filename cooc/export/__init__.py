"""Counts and scores in the files of other programs. One process does the work."""
