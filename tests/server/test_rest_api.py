import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfgec.runtime import store


def predict(server, model, body):
    data = body if isinstance(body, bytes) else json.dumps(body)
    return server.http("POST", f"/v1/models/{model}:predict", data=data)


@pytest.mark.parametrize(
    "instance", ["He have it.", {"text": "He have it."}, {"b64": "SGUgaGF2ZSBpdC4="}]
)
def test_rows_give_rows(server, instance):
    [row] = predict(server, "tfgec", {"instances": [instance]}).json()["predictions"]
    assert row["corrected"] == "He has it."
    assert json.loads(row["edits"])[0]["start"] == 3


def test_columns_give_columns_and_bytes_come_in_base64(server):
    reply = predict(server, "lookup/versions/1", {"inputs": {"words": [["of"]], "scale": [2]}})
    assert reply.json() == {"outputs": {"scaled": [[8.0]], "words_bytes": [[{"b64": "b2Y="}]]}}


@pytest.mark.parametrize(
    ("asked", "answered"), [("instances", "predictions"), ("inputs", "outputs")]
)
def test_a_lone_input_or_output_needs_no_name(server, models, asked, answered):
    body = {"signature_name": store.ids_signature(models / "lookup/1"), asked: [[1, 3], [0, 5]]}
    assert predict(server, "lookup", body).json() == {answered: [[2, 4], [0, 6]]}


@pytest.mark.parametrize(
    ("model", "body", "status", "cause"),
    [
        ("nothing", {"instances": ["a"]}, 404, "Latest(nothing)"),
        ("tfgec/versions/2", {"instances": ["a"]}, 404, "Specific(tfgec, 2)"),
        ("tfgec/versions/x", {"instances": ["a"]}, 400, "Malformed request"),
        ("tfgec/labels/stable", {"instances": ["a"]}, 400, "label"),
        ("tfgec", b"{", 400, "not valid JSON"),
        pytest.param("tfgec", b"[" * 100_000, 400, "not valid JSON", id="nested"),
        ("tfgec", b'{"instances": ["caf\xe9"]}', 400, "not valid JSON"),
        ("tfgec", ["a"], 400, "JSON object"),
        ("tfgec", {"instances": ["a"], "inputs": ["a"]}, 400, "not both"),
        ("tfgec", {"instances": []}, 400, "at least one"),
        ("tfgec", {"instances": [1]}, 400, "DT_STRING"),
        ("tfgec", {"instances": ["\ud83d"]}, 400, "surrogates"),
        ("tfgec", {"inputs": "a"}, 400, "shape [-1]"),
        ("tfgec", {"inputs": ["a"], "signature_name": "other"}, 400, '"other" not found'),
        ("lookup", {"inputs": [["a"]]}, 400, "by their names"),
        ("lookup", {"inputs": {"words": [["a"], []], "scale": [1, 1]}}, 400, "differ in length"),
        ("lookup", {"inputs": {"words": [["a"]], "scale": ["1"]}}, 400, "DT_FLOAT"),
    ],
)
def test_a_wrong_request_is_the_clients_error_with_its_cause(server, model, body, status, cause):
    reply = predict(server, model, body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


@pytest.mark.parametrize("value", [1.5, 2**31, True, None])
def test_an_integer_is_never_rounded_or_wrapped(server, models, value):
    body = {"signature_name": store.ids_signature(models / "lookup/1"), "inputs": [[value]]}
    assert "not a tensor of DT_INT32" in predict(server, "lookup", body).json()["error"]


NAMES = st.sampled_from(["words", "scale", "text", "b64"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=8,
)


@settings(max_examples=150)
@given(st.sampled_from(["tfgec", "lookup"]), st.sampled_from(["inputs", "instances"]), JSON)
def test_no_json_is_a_server_error(server, model, form, value):
    assert predict(server, model, {form: value}).status_code in {200, 400}


def test_status_and_metadata(server):
    status = {"error_code": "OK", "error_message": ""}
    assert server.http("GET", "/v1/models/lookup").json() == {
        "model_version_status": [{"version": "1", "state": "AVAILABLE", "status": status}]
    }
    reply = server.http("GET", "/v1/models/tfgec/versions/1/metadata").json()
    assert reply["model_spec"] == {"name": "tfgec", "signature_name": "", "version": "1"}
    signature = reply["metadata"]["signature_def"]["signature_def"]["serving_default"]
    assert signature["inputs"]["text"]["dtype"] == "DT_STRING"
    assert server.http("GET", "/v1/models/nothing").status_code == 404
    assert server.http("POST", "/v1/models/tfgec:classify").status_code == 400


def test_metrics_count_requests_and_show_versions(server):
    name = 'tfgec_requests_total{api="rest_predict",code="NOT_FOUND"}'
    before = server.metric(name)
    predict(server, "nothing", {})
    assert server.metric(name) == before + 1
    assert server.metric('tfgec_model_loaded{model="lookup",version="1"}') == 1
