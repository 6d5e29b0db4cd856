"""The warm parent of one project's pytest runs."""

import os
import sys

# multiprocessing imports this file again in each child that it spawns.
if __name__ == "__main__":
    from affected_pytest import start

    # As under `python -m pytest`, the project's folder leads the path, not this one.
    sys.path[:] = [
        os.getcwd(),
        *(entry for entry in sys.path if entry != os.path.dirname(__file__)),
    ]
    start.main()
