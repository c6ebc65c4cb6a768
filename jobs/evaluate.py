"""`spark-submit jobs/evaluate.py ...` takes the same arguments as `cooc evaluate ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]], default_engine="spark"))
