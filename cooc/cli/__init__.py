"""Arguments, the local Spark session, messages and progress."""
