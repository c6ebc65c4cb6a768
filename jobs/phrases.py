"""`spark-submit jobs/phrases.py ...` takes the same arguments as `cooc phrases ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["phrases", *sys.argv[1:]], default_engine="spark"))
