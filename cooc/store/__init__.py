"""Paths, manifests, tables and safe commits."""
