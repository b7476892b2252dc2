"""A client for the servers that tests start."""

import time

import grpc
import requests
import tensorflow as tf
from tensorflow_serving.apis import model_service_pb2_grpc, predict_pb2, prediction_service_pb2_grpc

# Takes the lookup system 5 ms a sentence.
SLOW_SENTENCE = "We walk slowly to the old town in the early morning. "


class Client:
    def __init__(self, grpc_address, url):
        self.grpc, self.url = grpc_address, url
        self.channel = grpc.insecure_channel(grpc_address, [("grpc.enable_http_proxy", 0)])
        self.predictions = prediction_service_pb2_grpc.PredictionServiceStub(self.channel)
        self.models = model_service_pb2_grpc.ModelServiceStub(self.channel)

    def http(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, **{"timeout": 60, **options})

    def check(self, headers=None, **form):
        return self.http("POST", "/v2/check", data={"language": "en-US", **form}, headers=headers)

    def correct(self, text, **options):
        reply = self.predictions.Predict(predict_request("tfgec", text=[text]), **options)
        return reply.outputs["corrected"].string_val[0].decode()

    def states(self, model):
        reply = self.http("GET", f"/v1/models/{model}").json()
        return {int(v["version"]): v["state"] for v in reply.get("model_version_status", [])}

    def metric(self, name):
        lines = self.http("GET", "/metrics").text.splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(name + " ")), 0)


def predict_request(model, signature="", version=None, **inputs):
    spec = {"name": model, "signature_name": signature, "version": version and {"value": version}}
    tensors = {name: tf.make_tensor_proto(value) for name, value in inputs.items()}
    return predict_pb2.PredictRequest(model_spec=spec, inputs=tensors)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
