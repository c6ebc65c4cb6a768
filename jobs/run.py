"""`spark-submit jobs/run.py ...` takes the same arguments as `cooc run ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["run", "--engine=spark", *sys.argv[1:]]))
