"""Notes what a process uses. It also runs in the Python processes that tests start."""
