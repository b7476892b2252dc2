"""Times each system through each interface, and beside them any peers, on the same text.

    python benchmarks/speed.py WEB.txt LEARNERS.txt --peer 'COMMAND {input} {output}'

Each file of prose is cut into lone sentences, essays and a book, which share no sentence. Every
row is timed in a new process, so none has seen its text before. Use an idle machine.

A peer's command corrects a file that has a text a line. It prints a line of JSON with `peer`,
`startup_s`, `p50_ms` and `p95_ms` for a line, `words_per_s` and `peak_rss_mb`. LanguageTool needs
about 100,000 words of other text to reach its full speed, so have the command warm it up.
"""

import argparse
import json
import multiprocessing
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from texts import read_sentences

from tfgec.runtime.quiet import load_tensorflow

SYSTEMS = ("fast", "accurate", "treeconv", "smt")
INTERFACES = ("library", "command", "grpc", "rest", "languagetool")
SENTENCE_WORDS, ESSAY_WORDS, ESSAYS, PARAGRAPH_WORDS = 6000, 300, 10, 80
COMMAND_RUNS = 3
WARM_UP = [f"Their {count} childs has recieved a apple from he." for count in range(20)]


@dataclass(frozen=True)
class Workload:
    """Each item of `sentences` and `essays` is sent by itself, and the book all at once."""

    sentences: list[str]
    essays: list[str]
    book: list[str]

    @property
    def book_words(self) -> int:
        return sum(len(paragraph.split()) for paragraph in self.book)


@dataclass(frozen=True)
class Row:
    """A sentence's and an essay's milliseconds, the book's rate, and what else is known."""

    p50: float
    p95: float | None
    essay: float
    words_a_second: float
    start_seconds: float | None = None
    megabytes: float | None = None

    def __str__(self) -> str:
        formats = ",.1f", ",.1f", ",.0f", ",.0f", ".2f", ".0f"
        cells = zip(vars(self).values(), formats, strict=True)
        return " | ".join("" if value is None else format(value, spec) for value, spec in cells)


def cut(sentences: Sequence[str], book_words: int) -> Workload:
    # Lone sentences are drawn from all through the text, as its first pages may be unlike it.
    step = max(2, sum(len(sentence.split()) for sentence in sentences) // SENTENCE_WORDS)
    rest = (sentence for number, sentence in enumerate(sentences) if number % step)
    essays = [take(rest, ESSAY_WORDS) for _ in range(ESSAYS)]
    book = [take(rest, PARAGRAPH_WORDS) for _ in range(book_words // PARAGRAPH_WORDS)]
    if not book[0]:
        raise SystemExit(f"a text needs more than {2 * ESSAYS * ESSAY_WORDS:,} words")
    return Workload(list(sentences[::step]), essays, list(filter(None, book)))


def take(sentences: Iterator[str], words: int) -> str:
    taken = []
    while words > 0 and (sentence := next(sentences, None)):
        taken.append(sentence)
        words -= len(sentence.split())
    return " ".join(taken)


def time_calls(correct: Callable[[str], object], work: Workload) -> Row:
    def milliseconds(text: str) -> float:
        began = time.perf_counter()
        correct(text)
        return 1000 * (time.perf_counter() - began)

    for text in WARM_UP:
        correct(text)
    cuts = statistics.quantiles(map(milliseconds, work.sentences), n=20)
    essay = statistics.median(map(milliseconds, work.essays))
    rate = 1000 * work.book_words / milliseconds("\n\n".join(work.book))
    return Row(cuts[9], cuts[18], essay, rate)


def time_command(system: str, work: Workload, folder: Path) -> Row:
    """Every figure includes starting up."""

    def run(text: str) -> tuple[float, float]:
        (folder / "input.txt").write_text(text, "utf-8")
        command = [sys.executable, "-m", "tfgec", "correct", "--system", system, "input.txt"]
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, "tfgec correct failed"
        return time.perf_counter() - began, usage.ru_maxrss / 1024

    start, sentence, essay = (
        statistics.median(run(text)[0] for text in texts[:COMMAND_RUNS])
        for texts in (WARM_UP, work.sentences, work.essays)
    )
    seconds, peak = run("\n\n".join(work.book))
    return Row(1000 * sentence, None, 1000 * essay, work.book_words / seconds, start, peak)


def time_interface(system: str, interface: str, work: Workload, folder: Path) -> Row:
    # Imports wait until here, as a command's peak memory counts that of its parent.
    if interface == "command":
        return time_command(system, work, folder)
    if interface == "library":
        from tfgec import Corrector, Settings

        return time_calls(Corrector(system, settings=Settings()).correct, work)
    load_tensorflow()
    from servers import serving

    with serving(folder, system) as server:
        return time_calls(getattr(server, interface)(), work)


def time_peer(command: str, work: Workload, folder: Path) -> tuple[str, Row]:
    def run(lines: list[str]) -> dict:
        files = {name: folder / f"{name}.txt" for name in ("input", "output")}
        files["input"].write_text("\n".join(lines) + "\n", "utf-8")
        return json.loads(
            subprocess.check_output([p.format(**files) for p in shlex.split(command)])
        )

    alone, essays, book = map(run, (work.sentences, work.essays, work.book))
    figures = alone["p50_ms"], alone["p95_ms"], essays["p50_ms"], book["words_per_s"]
    return book["peer"], Row(*figures, book["startup_s"], book["peak_rss_mb"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("files", nargs="+", type=Path, help="prose, with a paragraph or a sentence a line")
    add("--systems", nargs="*", default=SYSTEMS, metavar="NAME|DIR")
    add("--interfaces", nargs="+", default=INTERFACES[:4], choices=INTERFACES)
    add("--peer", action="append", default=[], metavar="COMMAND", help="may be repeated")
    add("--book", type=int, default=100_000, metavar="WORDS", help="for fast and the peers")
    add("--short-book", type=int, default=10_000, metavar="WORDS", help="for the other systems")
    args = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    columns = "Sentence p50, ms", "p95", "Essay, ms", "Book, words/s", "Start, s", "Peak, MB"
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as processes,
    ):
        show = partial(print, "|", sep=" ", end=" |\n", flush=True)
        for path in args.files:
            sentences = read_sentences(path)
            full, short = cut(sentences, args.book), cut(sentences, args.short_book)
            print(f"\n{path.name}: books of {full.book_words:,} and {short.book_words:,} words\n")
            show(" | ".join(("System", "Interface", *columns)))
            for command in args.peer:
                name, row = time_peer(command, full, Path(folder))
                show(f"{name} | | {row}")
            for system in args.systems:
                work = full if system == "fast" else short
                name = system if system in SYSTEMS else str(Path(system).resolve())
                for interface in args.interfaces:
                    job = processes.submit(time_interface, name, interface, work, Path(folder))
                    show(f"{system} | {interface} | {job.result()}")


if __name__ == "__main__":
    main()
