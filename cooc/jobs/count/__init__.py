"""The count job. Start reading at job.py.

Tasks sum what they can and send blocks of partial counts. One shuffle for each table brings a bucket's blocks
together, and a task adds them up and writes its part of the table.
"""
