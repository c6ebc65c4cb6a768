"""`spark-submit jobs/coherence.py ...` takes the same arguments as `cooc coherence ...`."""

import sys

from cooc.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["coherence", *sys.argv[1:]], default_engine="spark"))
