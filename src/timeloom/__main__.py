"""Runs the commands as `python -m timeloom`."""

from timeloom.cli import main

if __name__ == "__main__":
    main()
