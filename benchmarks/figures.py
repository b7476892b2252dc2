"""Saves the docs' plots."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def save_svg(figure: Figure, path: Path, salt: str) -> None:
    """Keep text as text, and give the same bytes for the same plot, so that git sees no change."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}):
        figure.savefig(path, metadata={"Date": None})
