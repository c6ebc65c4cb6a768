"""`spark-submit jobs/phrases.py ...` takes the same arguments as `cooc phrases ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["phrases", "--engine=spark", *sys.argv[1:]]))
