"""Draws the README's plot of quality against speed, from the README's own table.

python benchmarks/plot_systems.py
"""

import re
from pathlib import Path

from figures import save_svg
from matplotlib.figure import Figure

ROOT = Path(__file__).parents[1]
# A row's first three cells: a name, its F0.5 and its words a second. Ours are in backticks.
ROW = re.compile(r"(?m)^\| (`?)([\w .]+)`?[^|]* \| ([\d.]+) \| ([\d,]+) \|")


def main() -> None:
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    for ours, name, score, speed in ROW.findall((ROOT / "README.md").read_text("utf-8")):
        point = int(speed.replace(",", "")), float(score)
        axes.plot(*point, "o" if ours else "s", color="tab:blue" if ours else "tab:gray")
        axes.annotate(name, point, (6, 3), textcoords="offset points")
    axes.set(
        xlabel="Words a second on informal web text, two cores",
        ylabel="F0.5 on CoNLL-14",
        ylim=(0, 70),
    )
    axes.set_xlim(0, 1.1 * axes.get_xlim()[1])
    axes.spines[["top", "right"]].set_visible(False)
    save_svg(figure, ROOT / "docs/images/systems.svg", "systems")


if __name__ == "__main__":
    main()
