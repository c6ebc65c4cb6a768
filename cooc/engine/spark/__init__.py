"""The engine on Spark: sessions, plans as DataFrames, and Hadoop's file systems."""
