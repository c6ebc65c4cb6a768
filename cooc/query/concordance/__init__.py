"""Searching the text. A query is parsed into steps, matched segment by segment, and some of its hits are shown."""
