"""The jobs from end to end: check everything first, then run the plan and commit the output.

Each stage defers its heavy imports until its checks have passed, so that a mistake is reported at once.
"""
