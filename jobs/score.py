"""`spark-submit jobs/score.py ...` takes the same arguments as `cooc score ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["score", *sys.argv[1:]], default_engine="spark"))
