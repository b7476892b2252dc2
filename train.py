"""Trains a model: the same as `tfgec train`."""

import sys

from tfgec.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
