import json

import grpc
import numpy as np
import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from tensorflow_serving.apis import classification_pb2, get_model_status_pb2
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataRequest, SignatureDefMap

from tests.server.running import predict_request
from tfgec.runtime import store


def refusal(call, request):
    with pytest.raises(grpc.RpcError) as caught:
        call(request)
    return caught.value.code(), caught.value.details()


def test_text_in_corrections_out(server):
    texts = ["😀 He have it.", "", "All is well.\r\n\0"]
    request = predict_request("tfgec", text=["", "", ""])
    request.inputs["text"].string_val[:] = [text.encode() for text in texts]
    reply = server.predictions.Predict(request)
    corrected = [text.decode() for text in reply.outputs["corrected"].string_val]
    assert corrected == ["😀 He has it.", *texts[1:]]
    [edit], *others = map(json.loads, reply.outputs["edits"].string_val)
    assert "subject" in edit.pop("message")
    assert edit == {
        "start": 5,
        "end": 9,
        "original": "have",
        "replacement": "has",
        "type": "R:VERB:SVA",
        "confidence": 0.9,
    }
    assert others == [[], []]


def test_a_network_answers_in_typed_fields_and_names_its_version(server):
    request = predict_request("lookup", words=[["have", "teh"]], scale=[0.5])
    request.output_filter.append("scaled")
    reply = server.predictions.Predict(request)
    assert list(reply.outputs) == ["scaled"]
    assert reply.outputs["scaled"].float_val == [1.0, 3.0]
    assert reply.model_spec.version.value == 1
    assert reply.model_spec.signature_name == "serving_default"


@pytest.mark.parametrize(
    ("request_", "code", "cause"),
    [
        (predict_request("nothing", text=["a"]), "NOT_FOUND", "Latest(nothing)"),
        (predict_request("", text=["a"]), "INVALID_ARGUMENT", "no name"),
        (predict_request("lookup", version=7), "NOT_FOUND", "Specific(lookup, 7)"),
        (predict_request("tfgec", "other", text=["a"]), "FAILED_PRECONDITION", '"other"'),
        (predict_request("tfgec", txt=["a"]), "INVALID_ARGUMENT", "['text'], not ['txt']"),
        (predict_request("tfgec", text=[1]), "INVALID_ARGUMENT", "DT_STRING, not DT_INT32"),
        (predict_request("tfgec", text=[["a"]]), "INVALID_ARGUMENT", "not [1, 1]"),
        (predict_request("tfgec", text=[b"caf\xe9"]), "INVALID_ARGUMENT", "not UTF-8"),
        (predict_request("é" * 9000, text=["a"]), "NOT_FOUND", "Latest(é"),
    ],
)
def test_a_wrong_request_is_the_clients_error_with_its_cause(server, request_, code, cause):
    got_code, details = refusal(server.predictions.Predict, request_)
    assert got_code.name == code
    assert cause in details


def test_values_that_the_network_refuses_are_the_clients_error(server, models):
    request = predict_request("lookup", store.ids_signature(models / "lookup/1"), ids=[[99]])
    code, details = refusal(server.predictions.Predict, request)
    assert code == StatusCode.INVALID_ARGUMENT
    assert "99 is not in [0, 10)" in details
    assert ".py" not in details


@pytest.mark.parametrize(
    ("ids", "shape", "code"),
    [
        ([[1]], [10**6, 10**6], StatusCode.RESOURCE_EXHAUSTED),
        ([[1]], [200, 200], StatusCode.RESOURCE_EXHAUSTED),
        ([[1]], [-1, 1], StatusCode.INVALID_ARGUMENT),
        (np.ones((2, 3), "int32"), [2, 2], StatusCode.INVALID_ARGUMENT),
    ],
)
def test_a_declared_shape_is_checked_before_it_is_filled(server, models, ids, shape, code):
    request = predict_request("lookup", store.ids_signature(models / "lookup/1"), ids=ids)
    for dim, size in zip(request.inputs["ids"].tensor_shape.dim, shape, strict=True):
        dim.size = size
    assert refusal(server.predictions.Predict, request)[0] == code


def test_metadata_and_status(server, models):
    request = GetModelMetadataRequest(model_spec={"name": "lookup"})
    assert refusal(server.predictions.GetModelMetadata, request)[0] == StatusCode.INVALID_ARGUMENT
    request.metadata_field.append("signature_def")
    signatures = SignatureDefMap()
    server.predictions.GetModelMetadata(request).metadata["signature_def"].Unpack(signatures)
    ids = store.ids_signature(models / "lookup/1")
    assert set(signatures.signature_def) == {"serving_default", ids}

    request = get_model_status_pb2.GetModelStatusRequest(model_spec={"name": "tfgec"})
    [status] = server.models.GetModelStatus(request).model_version_status
    assert (status.version, status.state) == (1, status.AVAILABLE)
    request.model_spec.version.value = 2
    assert refusal(server.models.GetModelStatus, request)[0] == StatusCode.NOT_FOUND


def test_other_calls_are_unimplemented(server):
    request = classification_pb2.ClassificationRequest()
    assert refusal(server.predictions.Classify, request)[0] == StatusCode.UNIMPLEMENTED


def test_health_and_reflection(server):
    for service in "", "PredictionService", "tensorflow.serving.ModelService":
        request = health_pb2.HealthCheckRequest(service=service)
        reply = health_pb2_grpc.HealthStub(server.channel).Check(request)
        assert reply.status == reply.SERVING
    database = ProtoReflectionDescriptorDatabase(server.channel)
    assert "tensorflow.serving.PredictionService" in database.get_services()
    described = database.FindFileContainingSymbol("tensorflow.serving.PredictionService")
    assert "Predict" in [method.name for method in described.service[0].method]


def test_many_texts_of_mixed_lengths_keep_their_order(server):
    texts = [f"No{number} have it. " * (400 if number % 70 == 5 else 1) for number in range(200)]
    reply = server.predictions.Predict(predict_request("tfgec", text=texts))
    corrected = [text.decode() for text in reply.outputs["corrected"].string_val]
    assert corrected == [text.replace("have", "has") for text in texts]
