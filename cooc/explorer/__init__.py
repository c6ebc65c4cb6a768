"""The look-ups as pages in a browser."""
