"""Time and memory of the way around a system, as documents grow.

    python benchmarks/documents.py PROSE_FILE [--system NAME]

With no --system, a stand-in that edits one word in 25 takes the model's place, so the figures are
those of reading, tokenising, placing edits and writing. Each row runs in a process of its own.
"""

import argparse
import io
import re
import resource
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle

import docx

from tfgec import Corrector, Settings
from tfgec.edits import TokenEdit
from tfgec.system import Sentence
from tfgec.text.files import read_text
from tfgec.text.sources import read_source

ROWS = [(kind, words) for kind in ("text", "markdown", "docx", "line") for words in (10**5, 10**6)]


class StandIn:
    def check(
        self, sentences: Sequence[Sentence], min_confidence: float | None = None
    ) -> list[list[TokenEdit]]:
        return [
            [TokenEdit(at, at + 1, ("those",), "R:DET") for at in range(12, len(s.words), 25)]
            for s in sentences
        ]


def make_file(prose: str, kind: str, words: int) -> bytes:
    """Repeat the prose up to a length. A `line` is one line with no punctuation."""
    paragraphs = []
    for paragraph in cycle(filter(None, prose.split("\n"))):
        paragraphs.append(paragraph)
        words -= len(paragraph.split())
        if words <= 0:
            break
    if kind == "docx":
        document = docx.Document()
        end = document.add_paragraph()
        for paragraph in paragraphs:
            end.insert_paragraph_before(paragraph)
        document.save(output := io.BytesIO())
        return output.getvalue()
    text = "\n\n".join(paragraphs)
    if kind == "markdown":
        text = re.sub(r"\b[a-z]{10}\b", r"**\g<0>**", text)
    return (" ".join(re.findall(r"\w+", text)) if kind == "line" else text).encode()


def measure(data: bytes, kind: str, system: str | None) -> tuple[float, float, float]:
    corrector = Corrector(system or StandIn(), settings=Settings())
    wall, cpu = time.perf_counter(), time.process_time()
    source = read_source(io.BytesIO(data), kind, "text" if kind == "line" else kind, None)
    source.edited(corrector.check(source.document))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.perf_counter() - wall, time.process_time() - cpu, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", help="a text file with a paragraph a line")
    parser.add_argument("--system")
    args = parser.parse_args()
    print("| Input | Words | Seconds | CPU µs a word | Peak MB |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for kind, words in ROWS:
            data = pool.submit(make_file, read_text(args.prose), kind, words).result()
            wall, cpu, peak = pool.submit(measure, data, kind, args.system).result()
            print(f"| {kind} | {words:,} | {wall:.1f} | {cpu / words * 1e6:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
