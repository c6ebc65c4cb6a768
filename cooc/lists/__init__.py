"""Pair lists and word lists, as people and spreadsheets save them."""
