"""`spark-submit jobs/merge.py ...` takes the same arguments as `cooc merge ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["merge", *sys.argv[1:]], default_engine="spark"))
