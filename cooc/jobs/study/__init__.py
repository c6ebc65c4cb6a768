"""A study: the three jobs and their settings in one file."""
