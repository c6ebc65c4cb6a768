"""Real HDFS, YARN, S3 and Spark servers on the loopback address, for the tests and the benchmarks."""
