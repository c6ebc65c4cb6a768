"""The engine for one machine. It maps tasks over the cores, and keeps their blocks in temporary files.

It has no retries, no network and no scheduler: whatever needs those belongs on Spark.
"""
