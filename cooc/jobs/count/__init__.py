"""The count job. Start reading at job.py, and go on to passes.py, which has the order of the steps.

Tasks sum what they can and send blocks of partial counts. One shuffle for each table brings a bucket's blocks
together, and a task adds them up and writes its part of the table. A table's module has first the function that the
driver calls, and then those that its tasks run.
"""
