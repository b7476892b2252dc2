import sys

from tests.server.lookup import ENTRY
from tfgec import registry
from tfgec.cli.main import main

registry.MODELS["lookup"] = ENTRY
sys.exit(main())
