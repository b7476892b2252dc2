"""An offline English grammar corrector."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tfgec.corrector import Corrector, Result
    from tfgec.edits import Edit
    from tfgec.errors import TfgecError
    from tfgec.settings import Settings

# Both libraries report to their makers unless told not to, and read this as they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = ["Corrector", "Edit", "Result", "Settings", "TfgecError"]
_HOMES = {
    "Corrector": "corrector",
    "Edit": "edits",
    "Result": "corrector",
    "Settings": "settings",
    "TfgecError": "errors",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `tfgec --help` and the trainer pay for none of it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'tfgec' has no attribute {name!r}")
    return getattr(import_module(f"tfgec.{_HOMES[name]}"), name)
