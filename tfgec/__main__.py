"""Runs the command as `python -m tfgec`."""

import sys

from tfgec.cli.main import main

sys.exit(main())
