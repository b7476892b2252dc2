"""Throughput, a soak with a version swap, and the loss of a replica, all on loopback.

    python benchmarks/serving.py PROSE_FILE [--system NAME] [--soak-seconds 300] [--only PART]

The clients share the machine with the server, so their CPU counts against it. The library and the
server each see the sentences once before they are timed; neither keeps answers.
"""

import argparse
import contextlib
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from servers import Client, Server, serving
from texts import read_sentences

from tfgec import Corrector, Settings, systems

PARTS = ("throughput", "soak", "replicas")
MOST_REQUESTS_A_CLIENT = 100_000


@contextlib.contextmanager
def load(clients: Sequence[Client], answers: dict[str, str]) -> Iterator[Counter[str]]:
    """Keep the clients asking, each from its own place in the texts, and count the outcomes."""
    texts, stop, outcomes = list(answers), threading.Event(), Counter[str]()

    def work(number: int) -> Counter[str]:
        counts = Counter[str]()
        for count in range(MOST_REQUESTS_A_CLIENT):
            text = texts[(number * len(texts) // len(clients) + count) % len(texts)]
            try:
                counts["right" if clients[number](text) == answers[text] else "wrong"] += 1
            except Exception:
                counts["failed"] += 1
                stop.wait(0.1)
            if stop.is_set():
                break
        return counts

    with ThreadPoolExecutor(len(clients)) as pool:
        running = pool.map(work, range(len(clients)))
        try:
            yield outcomes
        finally:
            stop.set()
            outcomes.update(sum(running, Counter[str]()))


def tally(outcomes: Counter[str]) -> str:
    return ", ".join(f"{outcomes[kind]:,} {kind}" for kind in ("right", "wrong", "failed"))


def words_a_second(clients: Sequence[Client], texts: Sequence[str]) -> float:
    def work(number: int) -> None:
        for text in texts[number :: len(clients)]:
            clients[number](text)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(work, range(len(clients))))
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - start)


def throughput(server: Server, library: Corrector, sentences: Sequence[str]) -> None:
    for size in 20, 1:
        texts = [" ".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]
        start = time.perf_counter()
        words = sum(len(result.text.split()) for result in library.pipe(texts))
        base = words / (time.perf_counter() - start)
        print(f"Throughput, {size} sentence(s) a request, 8 clients")
        print(f"  {'library (pipe)':18} {base:7,.0f} words/s")
        for name, connect in ("gRPC", server.grpc), ("REST", server.rest):
            rate = words_a_second([connect() for _ in range(8)], texts)
            an_hour = 3600 * rate * len(sentences) / words
            print(
                f"  {name:18} {rate:7,.0f} words/s {rate / base:4.0%}, {an_hour:,.0f} sentences/h"
            )


def soak(server: Server, base: Path, answers: dict[str, str], seconds: float) -> None:
    megabytes = []
    with load([(server.grpc, server.rest)[n % 2]() for n in range(32)], answers) as outcomes:
        for tenth in range(10):
            if tenth == 3:
                shutil.copytree(base / "1", base / ".draft").rename(base / "2")
            time.sleep(seconds / 10)
            megabytes.append(round(server.metric("process_resident_memory_bytes") / 2**20))
        swapped = server.metric('tfgec_model_loaded{model="tfgec",version="2"}') == 1
    print(f"32 clients for {seconds:.0f} s: {tally(outcomes)}; new version in use: {swapped}")
    print(f"  MB after each tenth (the new version comes after the third): {megabytes}")


def replicas(server: Server, base: Path, sentences: Sequence[str], seconds: float) -> None:
    served = 'tfgec_requests_total{api="grpc_predict",code="OK"}'
    with serving(base.parent, base.name) as other:
        both = f"{server.grpc_address},{other.grpc_address}"
        remote = Corrector(base / "1", both, settings=Settings())
        in_process = Corrector(base / "1", settings=Settings())
        answers = {text: in_process.correct(text) for text in sentences[:300]}
        with load([remote.correct] * 8, answers) as outcomes:
            time.sleep(seconds / 2)
            calls = other.metric(served)
            other.process.kill()
            time.sleep(seconds / 2)
    print(
        f"One of two replicas killed, after it had answered {calls:,.0f} calls: {tally(outcomes)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("prose", type=Path, help="a paragraph or a sentence a line")
    parser.add_argument("--system", metavar="NAME|DIR", default=systems.default_system())
    parser.add_argument("--sentences", type=int, default=3000)
    parser.add_argument("--soak-seconds", type=float, default=300)
    parser.add_argument("--only", choices=PARTS, action="append")
    args = parser.parse_args()
    parts = args.only or PARTS
    sentences = read_sentences(args.prose)[: args.sentences]
    library = Corrector(args.system, settings=Settings())
    answers = {result.text: result.corrected for result in library.pipe(sentences)}

    with tempfile.TemporaryDirectory() as models:
        export = [sys.executable, "-m", "tfgec", "export", "--system", args.system, "--out", models]
        base = Path(subprocess.check_output(export, text=True).strip()).parent
        with serving(base.parent, base.name) as server:
            # The library has seen these sentences, so the server gets the same warm-up.
            words_a_second([server.grpc(), server.rest()], sentences)
            if "throughput" in parts:
                throughput(server, library, sentences)
            if "soak" in parts:
                soak(server, base, answers, args.soak_seconds)
            if "replicas" in parts:
                replicas(server, base, sentences, min(20, args.soak_seconds))


if __name__ == "__main__":
    main()
