"""Finding multi-word terms."""
