"""Corrects text over gRPC. It needs only `pip install tensorflow-serving-api`.

python serving/client.py 127.0.0.1:8500 "It depends of the weather."
"""

import argparse
import json
import os

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc


def main() -> None:
    parser = argparse.ArgumentParser(description="Correct text over gRPC.")
    parser.add_argument("server", metavar="HOST:PORT")
    parser.add_argument("texts", metavar="TEXT", nargs="+")
    args = parser.parse_args()

    request = predict_pb2.PredictRequest(
        model_spec={"name": "tfgec"}, inputs={"text": tf.make_tensor_proto(args.texts)}
    )
    key = os.environ.get("TFGEC_SERVER_KEY")
    metadata = [("authorization", f"Bearer {key}")] if key else []
    with grpc.insecure_channel(args.server, [("grpc.enable_http_proxy", 0)]) as channel:
        stub = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        try:
            outputs = stub.Predict(request, timeout=60, metadata=metadata).outputs
        except grpc.RpcError as error:
            raise SystemExit(f"{error.code().name}: {error.details()}") from None

    for text, edits in zip(
        outputs["corrected"].string_val, outputs["edits"].string_val, strict=True
    ):
        print(text.decode())
        for edit in json.loads(edits):
            print(f"  {edit['start']}-{edit['end']} {edit['type']}: {edit['message']}")


if __name__ == "__main__":
    main()
