"""The jobs, a folder each. A job starts in its job.py, and declares its options in settings.py."""
