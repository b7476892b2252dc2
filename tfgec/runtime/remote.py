"""Runs a network on TF Serving or `tfgec serve`, over gRPC."""

import contextlib
import json
import os
import socket
import time
from urllib.parse import SplitResult, urlsplit

import grpc
import tensorflow as tf
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    get_model_status_pb2,
    model_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays

KEY_VARIABLE = "TFGEC_SERVER_KEY"

# A server may export a released network when it is first asked about it.
_FIRST_CONTACT_SECONDS = 300.0
_RETRY_PAUSES = (0.0, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
_TRANSIENT = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
    grpc.StatusCode.CANCELLED,
}
_VERSION_CHANGED = {grpc.StatusCode.FAILED_PRECONDITION, grpc.StatusCode.NOT_FOUND}
_CHANNEL_OPTIONS = {
    "grpc.service_config": json.dumps({"loadBalancingConfig": [{"round_robin": {}}]}),
    "grpc.max_receive_message_length": 256 * 2**20,
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    # Ids give the text away, so they go to the named server and not to $https_proxy.
    "grpc.enable_http_proxy": 0,
}


class ServerError(TfgecError):
    """The server that runs the network is out of reach, or refused."""


class RemotePredictor:
    """Calls one signature of a served model, in the newest version that has it.

    Args:
        server: `HOST:PORT`, or several apart by commas. Calls go round the list, or round all
            the addresses of a lone host. `tls://` at the start turns TLS on.
        deadline: the seconds that one try may take.
    """

    def __init__(self, server: str, model: str, signature: str, deadline: float = 30.0) -> None:
        self._server, self._model, self._signature = server, model, signature
        self._deadline = deadline
        channel = _open_channel(server)
        self._predictions = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        self._models = model_service_pb2_grpc.ModelServiceStub(channel)
        key = os.environ.get(KEY_VARIABLE)
        self._metadata = [("authorization", f"Bearer {key}")] if key else []
        try:
            self._version = self._find_version(_FIRST_CONTACT_SECONDS)
        except grpc.RpcError as error:
            raise self._explain(error) from None

    def predict(self, inputs: Arrays) -> Arrays:
        tensors = {name: tf.make_tensor_proto(array) for name, array in inputs.items()}
        pauses = list(_RETRY_PAUSES)
        look_again = timed_out = False
        while True:
            try:
                if look_again:
                    self._version = self._find_version(self._deadline)
                request = predict_pb2.PredictRequest(
                    model_spec=self._spec(self._version), inputs=tensors
                )
                reply = self._predictions.Predict(request, self._deadline, self._metadata)
                return {name: tf.make_ndarray(tensor) for name, tensor in reply.outputs.items()}
            except ServerError:
                # The next replica may already have loaded the version that this one lacks.
                if not pauses:
                    raise
            except grpc.RpcError as error:
                look_again = error.code() in _VERSION_CHANGED
                late = error.code() == grpc.StatusCode.DEADLINE_EXCEEDED
                worth_retrying = (
                    look_again or error.code() in _TRANSIENT or (late and not timed_out)
                )
                if not (pauses and worth_retrying):
                    raise self._explain(error) from None
                timed_out |= late
            time.sleep(pauses.pop(0))

    def _spec(self, version: int | None) -> model_pb2.ModelSpec:
        spec = model_pb2.ModelSpec(name=self._model, signature_name=self._signature)
        if version is not None:
            spec.version.value = version
        return spec

    def _find_version(self, deadline: float) -> int | None:
        """None if the newest version will do, so that calls follow the server's updates."""
        if self._has_signature(None, deadline):
            return None
        request = get_model_status_pb2.GetModelStatusRequest(model_spec=self._spec(None))
        statuses = self._models.GetModelStatus(request, deadline, self._metadata)
        for status in sorted(statuses.model_version_status, key=lambda status: -status.version):
            if status.state == status.AVAILABLE and self._has_signature(status.version, deadline):
                return int(status.version)
        raise ServerError(
            f"'{self._model}' on {self._server} has another vocabulary than the one here (it lacks "
            f"the signature {self._signature}). Give --system the folder of the served version."
        )

    def _has_signature(self, version: int | None, deadline: float) -> bool:
        request = get_model_metadata_pb2.GetModelMetadataRequest(
            model_spec=self._spec(version), metadata_field=["signature_def"]
        )
        reply = self._predictions.GetModelMetadata(request, deadline, self._metadata)
        signatures = get_model_metadata_pb2.SignatureDefMap()
        reply.metadata["signature_def"].Unpack(signatures)
        return self._signature in signatures.signature_def

    def _explain(self, error: grpc.RpcError) -> ServerError:
        cause = {
            grpc.StatusCode.UNAVAILABLE: "cannot be reached. Is that its gRPC port?",
            grpc.StatusCode.UNAUTHENTICATED: f"needs its API key. Put it in {KEY_VARIABLE}.",
            grpc.StatusCode.NOT_FOUND: f"does not serve '{self._model}'.",
            grpc.StatusCode.DEADLINE_EXCEEDED: "did not answer in time.",
        }.get(error.code(), "refused the call.")
        return ServerError(
            f"the server at {self._server} {cause} ({error.code().name}: {error.details()})"
        )


def _open_channel(server: str) -> grpc.Channel:
    replicas = [_parse(part.strip()) for part in server.removeprefix("tls://").split(",")]
    options = [*_CHANNEL_OPTIONS.items(), ("grpc.default_authority", replicas[0].netloc)]
    # gRPC takes either one name, which it resolves again as replicas come and go, or addresses.
    if len(replicas) == 1:
        target = f"dns:///{replicas[0].netloc}"
    else:
        target = "ipv4:" + ",".join(map(_ipv4_address, replicas))
    if server.startswith("tls://"):
        return grpc.secure_channel(target, grpc.ssl_channel_credentials(), options)
    return grpc.insecure_channel(target, options)


def _parse(replica: str) -> SplitResult:
    with contextlib.suppress(ValueError):
        parts = urlsplit(f"//{replica}")
        if parts.hostname and parts.port and not parts.path:
            return parts
    raise TfgecError(f"a server is given as HOST:PORT, such as localhost:8500, not '{replica}'")


def _ipv4_address(replica: SplitResult) -> str:
    try:
        return f"{socket.gethostbyname(replica.hostname or '')}:{replica.port}"
    except OSError as error:
        raise ServerError(f"found no IPv4 address for {replica.hostname}: {error}") from None
