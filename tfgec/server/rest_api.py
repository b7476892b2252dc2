"""TF Serving's REST API, under /v1/models."""

import re
from functools import partial
from typing import Any

from google.protobuf.json_format import MessageToDict
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from tensorflow_serving.apis.get_model_metadata_pb2 import SignatureDefMap
from tensorflow_serving.apis.model_pb2 import ModelSpec

from tfgec.server import http_requests, json_tensors, service
from tfgec.server.context import Context
from tfgec.server.refusals import Invalid
from tfgec.server.servable import Servable
from tfgec.server.workers import Job

_MODEL = re.compile(r"([^/:]+)(?:/versions/([0-9]{1,18})|/labels/([^/:]+))?")

_to_dict = partial(
    MessageToDict, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
)


def routes(context: Context) -> list[Route]:
    def route(method: str, path: str, api: str, handler: http_requests.Handler) -> Route:
        return Route(path, http_requests.endpoint(context, api, handler), methods=[method])

    return [
        route("POST", "/v1/models/{model:path}:predict", "rest_predict", _predict),
        route("GET", "/v1/models/{model:path}/metadata", "rest_metadata", _metadata),
        route("GET", "/v1/models/{model:path}", "rest_status", _status),
        route("GET", "/v1/{rest:path}", "rest_other", _malformed),
        route("POST", "/v1/{rest:path}", "rest_other", _malformed),
    ]


async def _predict(context: Context, request: Request) -> Response:
    version = await service.find_version(context.catalog, _model_spec(context, request))
    body = await http_requests.read_body(context, request)
    job = _predict_json(version.servable, body)
    return await http_requests.respond(context, request, body, job)


def _predict_json(servable: Servable, body: bytes) -> Job[dict[str, Any]]:
    fields = http_requests.parse_object(body, "The body")
    signature_name = fields.get("signature_name", "")
    if not isinstance(signature_name, str):
        raise Invalid("'signature_name' must be a string.")
    read_inputs = partial(json_tensors.read_inputs, fields)
    outputs = yield from service.predict(servable, signature_name, read_inputs)
    return json_tensors.write_outputs(outputs, by_rows="instances" in fields)


async def _metadata(context: Context, request: Request) -> Response:
    reply = await service.get_metadata(context.catalog, _model_spec(context, request))
    signatures = SignatureDefMap.FromString(reply.metadata[service.SIGNATURES_FIELD].value)
    metadata = {service.SIGNATURES_FIELD: _to_dict(signatures)}
    return JSONResponse({"model_spec": _to_dict(reply.model_spec), "metadata": metadata})


async def _status(context: Context, request: Request) -> Response:
    reply = await service.get_status(context.catalog, _model_spec(context, request))
    return JSONResponse(_to_dict(reply))


async def _malformed(_: Context, request: Request) -> Response:
    raise _malformed_request(request)


def _malformed_request(request: Request) -> Invalid:
    return Invalid(f"Malformed request: {request.method} {request.scope['path']}")


def _model_spec(context: Context, request: Request) -> ModelSpec:
    """The model that a request names, once it has shown the key."""
    http_requests.check_key(context, request)
    if not (match := _MODEL.fullmatch(request.path_params["model"])):
        raise _malformed_request(request)
    name, version, label = match.groups()
    return ModelSpec(name=name, version=version and {"value": int(version)}, version_label=label)
