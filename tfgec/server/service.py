"""TF Serving's three calls, apart from whether gRPC or REST carries them."""

from collections.abc import Callable, Sequence

from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataResponse, SignatureDefMap
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusResponse
from tensorflow_serving.apis.model_pb2 import ModelSpec

from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.server.catalog import Catalog
from tfgec.server.models import Version
from tfgec.server.refusals import Invalid, NotFound
from tfgec.server.servable import Servable, find_signature
from tfgec.server.workers import Job

SIGNATURES_FIELD = "signature_def"


async def find_version(catalog: Catalog, spec: ModelSpec) -> Version[Servable]:
    if spec.HasField("version_label"):
        raise Invalid(f"Unrecognized servable version label: {spec.version_label}")
    model = await catalog.find(spec.name)
    return model.version(spec.version.value if spec.HasField("version") else None)


def predict(
    servable: Servable,
    signature_name: str,
    read_inputs: Callable[[SignatureDef], Arrays],
    output_filter: Sequence[str] = (),
) -> Job[Arrays]:
    signature = find_signature(servable, signature_name or store.TEXT_SIGNATURE)
    if unknown := set(output_filter) - set(signature.outputs):
        raise Invalid(f"The outputs are {sorted(signature.outputs)}, not {sorted(unknown)}.")
    outputs = yield from servable.run(signature, read_inputs(signature))
    return {name: outputs[name] for name in output_filter or outputs}


async def get_metadata(catalog: Catalog, spec: ModelSpec) -> GetModelMetadataResponse:
    version = await find_version(catalog, spec)
    response = GetModelMetadataResponse(
        model_spec={"name": spec.name, "version": {"value": version.number}}
    )
    signatures = SignatureDefMap(signature_def=version.servable.signatures)
    response.metadata[SIGNATURES_FIELD].Pack(signatures)
    return response


async def get_status(catalog: Catalog, spec: ModelSpec) -> GetModelStatusResponse:
    model = await catalog.find(spec.name)
    statuses = {
        number: {"state": "END", "status": {"error_code": "UNKNOWN", "error_message": why.message}}
        for number, why in model.failed.items()
    }
    statuses |= {number: {"state": "AVAILABLE", "status": {}} for number in model.loaded}
    numbers = [spec.version.value] if spec.HasField("version") else sorted(statuses, reverse=True)
    if not numbers:
        raise NotFound(f"Could not find any versions of model {spec.name}")
    if numbers[0] not in statuses:
        raise NotFound(f"Could not find version {numbers[0]} of model {spec.name}")
    return GetModelStatusResponse(
        model_version_status=[{"version": number, **statuses[number]} for number in numbers]
    )
