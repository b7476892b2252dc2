"""Times a system through the library and the command, and beside it a peer on the same text.

    python benchmarks/speed.py FILE... [--system NAME] [--peer 'COMMAND {input} {output}']

Each file holds a sentence a line, as plain text. Repeated lines are dropped. The peer's command
must print its own timings.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tfgec import Corrector, Settings

WARM_UP = ["This are a sentense to warm up with."] * 20
LATENCY_SENTENCES = 500


def library(system: str, lines: list[str]) -> str:
    corrector = Corrector(system, settings=Settings())
    list(corrector.pipe(WARM_UP))
    # Sentences timed one by one are kept out of the batch, so that nothing is seen twice.
    alone, together = lines[:LATENCY_SENTENCES], lines[LATENCY_SENTENCES:]
    milliseconds = []
    for line in alone:
        began = time.perf_counter()
        corrector.correct(line)
        milliseconds.append(1000 * (time.perf_counter() - began))
    cuts = statistics.quantiles(milliseconds, n=20)
    began = time.perf_counter()
    words = sum(len(result.corrected.split()) for result in corrector.pipe(together))
    rate = words / (time.perf_counter() - began)
    return f"{rate:,.0f} words a second; a sentence p50 {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms"


def command(system: str, path: Path) -> str:
    began = time.perf_counter()
    arguments = [sys.executable, "-m", "tfgec", "correct", "--system", system, str(path)]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"tfgec correct failed on {path}"
    return f"{time.perf_counter() - began:.2f} s, peak {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--system", default="fast")
    parser.add_argument("--peer", action="append", default=[])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        text, output = Path(folder, "input.txt"), Path(folder, "output.txt")
        text.write_text(WARM_UP[0])
        # A child's peak counts its parent's memory, so the command runs before the library loads.
        print("command, one sentence:", command(args.system, text))
        print(f"command, {args.files[0].name}:", command(args.system, args.files[0]))
        for path in args.files:
            lines = list(dict.fromkeys(filter(None, path.read_text("utf-8").splitlines())))
            print(f"library, {path.name}:", library(args.system, lines), flush=True)
            text.write_text("\n".join(lines) + "\n", "utf-8")
            for peer in args.peer:
                parts = [part.format(input=text, output=output) for part in shlex.split(peer)]
                subprocess.run(parts, check=True)


if __name__ == "__main__":
    main()
