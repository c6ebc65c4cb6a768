"""Where a job runs. protocol.py is all that a job sees, and spark/ and process/ stand behind it."""
