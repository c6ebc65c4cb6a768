"""`spark-submit jobs/run.py ...` takes the same arguments as `cooc run ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]], default_engine="spark"))
