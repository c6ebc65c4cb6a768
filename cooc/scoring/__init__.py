"""The score job. Start reading at job.py; rules.py also serves the look-ups and the exports."""
