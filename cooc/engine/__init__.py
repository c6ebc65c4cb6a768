"""The only door to Spark: sessions, tasks, shuffles, Hadoop's file systems, and what their failures mean."""
