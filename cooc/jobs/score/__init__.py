"""The score job. Start reading at job.py."""
