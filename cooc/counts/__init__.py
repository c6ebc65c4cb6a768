"""Stored counts: their settings, groups and windows, how their rows are read, and what a missing row means."""
