"""Starts `tfgec serve` on loopback for the benchmarks, and makes its clients."""

import contextlib
import http.client
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlencode

import grpc
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

Client = Callable[[str], object]

TIMEOUT = 600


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
    command = [sys.executable, "-m", "tfgec", "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=models) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
