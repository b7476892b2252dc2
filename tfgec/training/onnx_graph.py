"""Converts a Keras network to an ONNX graph whose weights are named by their Keras paths."""

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import numpy_helper

from tfgec.training.recipe import Tensors

WEIGHT_PREFIX = "weights/"
_OPSET = 18


def input_specs(network: keras.Model) -> dict[str, tf.TensorSpec]:
    return {name: tf.TensorSpec(x.shape, x.dtype, name) for name, x in network.input.items()}


def infer(network: keras.Model, inputs: Tensors) -> Tensors:
    outputs = network(dict(inputs), training=False)
    # Two outputs may be one tensor, and each needs a name of its own.
    return {name: tf.identity(tensor) for name, tensor in outputs.items()}


def convert(network: keras.Model) -> onnx.ModelProto:
    """Convert with the weights as inputs, and fill them in afterwards.

    The converter copies its graph many times over, so with the weights inside it needs seventy
    times their size in memory. It would also lose their names.
    """
    weights = {WEIGHT_PREFIX + weight.path: weight for weight in network.weights}

    def stateless(inputs: Tensors, values: Tensors) -> Tensors:
        with keras.StatelessScope([(weights[name], value) for name, value in values.items()]):
            return infer(network, inputs)

    weight_specs = {name: tf.TensorSpec(w.shape, w.dtype, name) for name, w in weights.items()}
    function = tf.function(stateless, autograph=False)
    specs = [input_specs(network), weight_specs]
    model: onnx.ModelProto = tf2onnx.convert.from_function(function, specs, opset=_OPSET)[0]
    graph = model.graph
    _unflatten_products(graph)
    _restore_gelus(graph)
    for entry in [entry for entry in graph.input if entry.name in weights]:
        graph.input.remove(entry)
        graph.initializer.append(numpy_helper.from_array(weights[entry.name].numpy(), entry.name))
    _drop_unused(graph)
    return model


def _unflatten_products(graph: onnx.GraphProto) -> None:
    """Make one MatMul of each `tf.tensordot` with a weight, which is how Keras multiplies.

    Its reshapes take time, and keep ONNX Runtime from fusing the product with its bias.
    """
    makers = {name: node for node in graph.node for name in node.output}
    for outer in graph.node:
        product = makers.get(outer.input[0]) if outer.op_type == "Reshape" else None
        if product is None or not product.name.endswith("Tensordot/MatMul"):
            continue
        inner, matrix = makers.get(product.input[0]), product.input[1]
        if inner and inner.op_type == "Reshape" and matrix.startswith(WEIGHT_PREFIX):
            plain = onnx.helper.make_node("MatMul", [inner.input[0], matrix], outer.output)
            outer.CopyFrom(plain)


def _restore_gelus(graph: onnx.GraphProto) -> None:
    """Turn `erf(x * (1 / √2))` back into `erf(x / √2)`, the only form that ONNX Runtime fuses."""
    constants = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    scaled = {node.input[0] for node in graph.node if node.op_type == "Erf"}
    for node in graph.node:
        factors = [name for name in node.input if name in constants]
        if node.op_type == "Mul" and node.output[0] in scaled and factors:
            divisor = np.asarray(1 / constants[factors[0]])
            graph.initializer.append(numpy_helper.from_array(divisor, f"{node.name}/divisor"))
            node.op_type = "Div"
            node.input.remove(factors[0])
            node.input.append(f"{node.name}/divisor")


def _drop_unused(graph: onnx.GraphProto) -> None:
    if any(attribute.HasField("g") for node in graph.node for attribute in node.attribute):
        return  # A branch or a loop reads names that its node does not list.
    needed = {output.name for output in graph.output}
    for node in reversed(list(graph.node)):
        if needed.isdisjoint(node.output):
            graph.node.remove(node)
        else:
            needed.update(node.input)
    for constant in [each for each in graph.initializer if each.name not in needed]:
        graph.initializer.remove(constant)
