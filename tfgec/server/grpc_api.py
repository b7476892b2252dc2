"""TF Serving's gRPC services, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from tensorflow_serving.apis import model_service_pb2_grpc, prediction_service_pb2_grpc
from tensorflow_serving.apis.get_model_metadata_pb2 import (
    GetModelMetadataRequest,
    GetModelMetadataResponse,
)
from tensorflow_serving.apis.get_model_status_pb2 import (
    GetModelStatusRequest,
    GetModelStatusResponse,
)
from tensorflow_serving.apis.predict_pb2 import PredictRequest, PredictResponse

# Reflection can only describe the services whose descriptors have been imported.
from tensorflow_serving.apis import model_service_pb2, prediction_service_pb2  # isort: skip

from tfgec.runtime import store
from tfgec.server import service
from tfgec.server.context import Context
from tfgec.server.models import Version
from tfgec.server.refusals import Invalid, Refusal
from tfgec.server.servable import Servable
from tfgec.server.tensors import from_protos, to_proto
from tfgec.server.workers import Job

_SERVICES = [
    *prediction_service_pb2.DESCRIPTOR.services_by_name.values(),
    *model_service_pb2.DESCRIPTOR.services_by_name.values(),
]
# The cause travels in a header, which clients cap at 8 KB after escaping.
_LONGEST_CAUSE = 600


class _Calls(
    prediction_service_pb2_grpc.PredictionServiceServicer,
    model_service_pb2_grpc.ModelServiceServicer,
):
    def __init__(self, context: Context) -> None:
        self._context = context

    async def Predict(
        self, request: PredictRequest, call: grpc.aio.ServicerContext
    ) -> PredictResponse:
        async with self._answering("grpc_predict", call):
            version = await service.find_version(self._context.catalog, request.model_spec)
            return await self._context.workers.run(_predict(version, request), request.ByteSize())

    async def GetModelMetadata(
        self, request: GetModelMetadataRequest, call: grpc.aio.ServicerContext
    ) -> GetModelMetadataResponse:
        async with self._answering("grpc_metadata", call):
            if set(request.metadata_field) != {service.SIGNATURES_FIELD}:
                raise Invalid(f"metadata_field must be '{service.SIGNATURES_FIELD}'.")
            return await service.get_metadata(self._context.catalog, request.model_spec)

    async def GetModelStatus(
        self, request: GetModelStatusRequest, call: grpc.aio.ServicerContext
    ) -> GetModelStatusResponse:
        async with self._answering("grpc_status", call):
            return await service.get_status(self._context.catalog, request.model_spec)

    async def _unimplemented(self, _: object, call: grpc.aio.ServicerContext) -> None:
        served = "Predict, GetModelMetadata and GetModelStatus"
        await call.abort(grpc.StatusCode.UNIMPLEMENTED, f"This server has only {served}.")

    # The inherited ones would log a traceback.
    Classify = Regress = MultiInference = HandleReloadConfigRequest = _unimplemented

    @asynccontextmanager
    async def _answering(self, api: str, call: grpc.aio.ServicerContext) -> AsyncIterator[None]:
        try:
            with self._context.metrics.request(api):
                headers = dict(call.invocation_metadata())
                self._context.access.check_key(headers.get("authorization", ""))
                yield
        except Refusal as refusal:
            await call.abort(refusal.code, str(refusal)[:_LONGEST_CAUSE])


def _predict(version: Version[Servable], request: PredictRequest) -> Job[PredictResponse]:
    signature_name = request.model_spec.signature_name or store.TEXT_SIGNATURE
    outputs = yield from service.predict(
        version.servable,
        signature_name,
        partial(from_protos, request.inputs),
        request.output_filter,
    )
    return PredictResponse(
        model_spec={
            "name": request.model_spec.name,
            "version": {"value": version.number},
            "signature_name": signature_name,
        },
        outputs={name: to_proto(array) for name, array in outputs.items()},
    )


async def create_server(context: Context) -> tuple[grpc.aio.Server, health.aio.HealthServicer]:
    server = grpc.aio.server(
        options=[
            ("grpc.max_receive_message_length", context.options.max_request_bytes),
            # Otherwise a second server on the port would silently take half of the calls.
            ("grpc.so_reuseport", 0),
        ]
    )
    calls = _Calls(context)
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(calls, server)
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(calls, server)
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for descriptor in _SERVICES:
        # The stock server reports by the short name, and the protocol asks for the full one.
        for name in descriptor.name, descriptor.full_name:
            await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    names = [descriptor.full_name for descriptor in _SERVICES]
    reflection.enable_server_reflection(
        [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    return server, checks
