"""Latency, throughput, a soak with a version swap, and the loss of a replica, all on loopback.

    python benchmarks/serving.py PROSE_FILE [--system NAME] [--soak-seconds 300] [--only PART]

The clients share the machine with the server, so their CPU counts against it. The library and the
server each see the sentences once before they are timed; neither keeps answers.
"""

import argparse
import contextlib
import http.client
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import grpc
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from tfgec import Corrector, Settings, systems
from tfgec.text.files import read_text
from tfgec.text.sentences import split_sentences
from tfgec.text.tokens import tokenize

Client = Callable[[str], object]

TFGEC = [sys.executable, "-m", "tfgec"]
PARTS = ("latency", "throughput", "soak", "replicas")
MOST_REQUESTS_A_CLIENT = 100_000
TIMEOUT = 60


class Server:
    """A `tfgec serve` process. Each of its client methods opens a connection of its own."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        log = ""
        for line in process.stderr or ():
            log += line
            if found := re.search(r"gRPC is on (\S+).*http://(\S+)/ ", log, re.DOTALL):
                self.grpc_address, self.http_address = found.groups()
                return
        raise SystemExit(log)

    def grpc(self) -> Client:
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        channel = grpc.insecure_channel(self.grpc_address, options)
        stub = prediction_service_pb2_grpc.PredictionServiceStub(channel)

        def correct(text: str) -> object:
            shape = {"dim": [{"size": 1}]}
            tensor = {"dtype": "DT_STRING", "tensor_shape": shape, "string_val": [text.encode()]}
            ask = predict_pb2.PredictRequest(model_spec={"name": "tfgec"}, inputs={"text": tensor})
            return stub.Predict(ask, TIMEOUT).outputs["corrected"].string_val[0].decode()

        return correct

    def rest(self) -> Client:
        send = self._connect("POST", "/v1/models/tfgec:predict")
        return lambda text: json.loads(send(json.dumps({"instances": [text]})))["predictions"][0][
            "corrected"
        ]

    def languagetool(self) -> Client:
        send = self._connect("POST", "/v2/check")
        return lambda text: json.loads(send(urlencode({"language": "en", "text": text})))

    def metric(self, name: str) -> float:
        page = self._connect("GET", "/metrics")("")
        found = re.search(rf"^{re.escape(name)} (\S+)", page, re.MULTILINE)
        return float(found[1]) if found else 0.0

    def _connect(self, method: str, path: str) -> Callable[[str], str]:
        connection = http.client.HTTPConnection(self.http_address, timeout=TIMEOUT)

        def send(body: str) -> str:
            connection.request(method, path, body.encode())
            reply = connection.getresponse()
            text = reply.read().decode()
            if reply.status != 200:
                raise RuntimeError(text)
            return text

        return send


@contextlib.contextmanager
def serving(models: Path, name: str) -> Iterator[Server]:
    flags = ["--models", str(models), "--system", name, "--grpc-port", "0", "--http-port", "0"]
    command = [*TFGEC, "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=models) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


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


def latency(server: Server, library: Corrector, sentences: Sequence[str]) -> None:
    clients = {
        "library": library.correct,
        "gRPC": server.grpc(),
        "REST": server.rest(),
        "LanguageTool API": server.languagetool(),
    }
    words = statistics.median(len(sentence.split()) for sentence in sentences)
    print(f"One sentence at a time ({len(sentences):,}, median {words:.0f} words)")
    for name, client in clients.items():
        times = []
        for sentence in sentences:
            start = time.perf_counter()
            client(sentence)
            times.append(1000 * (time.perf_counter() - start))
        p50, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"  {name:18} p50 {p50:5.1f} ms   p95 {p95:5.1f} ms")


def words_a_second(clients: Sequence[Client], texts: Sequence[str]) -> float:
    def work(number: int) -> None:
        for text in texts[number :: len(clients)]:
            clients[number](text)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(work, range(len(clients))))
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - start)


def throughput(server: Server, library: Corrector, sentences: Sequence[str]) -> None:
    for size in 20, 1, len(sentences):
        texts = [" ".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]
        start = time.perf_counter()
        words = sum(len(result.text.split()) for result in library.pipe(texts))
        base = words / (time.perf_counter() - start)
        print(f"Throughput, {size} sentence(s) a request, {min(8, len(texts))} client(s)")
        print(f"  {'library (pipe)':18} {base:7,.0f} words/s")
        for name, connect in ("gRPC", server.grpc), ("REST", server.rest):
            rate = words_a_second([connect() for _ in range(8)], texts)
            print(f"  {name:18} {rate:7,.0f} words/s  {rate / base:4.0%}")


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


def read_sentences(path: Path, count: int) -> list[str]:
    sentences: dict[str, None] = {}
    for line in read_text(path).split("\n"):
        for tokens in split_sentences(tokenize(line)):
            sentences[line[tokens[0].start : tokens[-1].end]] = None
        if len(sentences) >= count:
            break
    return list(sentences)[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("prose", type=Path, help="a paragraph or a sentence a line")
    parser.add_argument("--system", metavar="NAME|DIR", default=systems.default_system())
    parser.add_argument("--sentences", type=int, default=3000)
    parser.add_argument("--soak-seconds", type=float, default=300)
    parser.add_argument("--only", choices=PARTS, action="append")
    args = parser.parse_args()
    parts = args.only or PARTS
    sentences = read_sentences(args.prose, args.sentences)
    library = Corrector(args.system, settings=Settings())
    answers = {result.text: result.corrected for result in library.pipe(sentences)}

    with tempfile.TemporaryDirectory() as models:
        export = [*TFGEC, "export", "--system", args.system, "--out", models]
        base = Path(subprocess.check_output(export, text=True).strip()).parent
        with serving(base.parent, base.name) as server:
            # The library has seen these sentences, so the server gets the same warm-up.
            words_a_second([server.grpc(), server.rest()], sentences)
            if "latency" in parts:
                latency(server, library, sentences[:1000])
            if "throughput" in parts:
                throughput(server, library, sentences)
            if "soak" in parts:
                soak(server, base, answers, args.soak_seconds)
            if "replicas" in parts:
                replicas(server, base, sentences, min(20, args.soak_seconds))


if __name__ == "__main__":
    main()
