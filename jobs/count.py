"""`spark-submit jobs/count.py ...` takes the same arguments as `cooc count ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["count", *sys.argv[1:]], default_engine="spark"))
