"""The Spark plans that run the kernels.

Tasks sum what they can and emit *blocks* of partial counts. One shuffle for each table brings a
bucket's blocks together, and a task adds them up and writes its share of the table.
"""
