"""`spark-submit jobs/compare.py ...` takes the same arguments as `cooc compare ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["compare", *sys.argv[1:]], default_engine="spark"))
