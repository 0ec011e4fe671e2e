"""Writes haize_voice/llm/deberta.onnx: python scripts/write_entailment_graph.py

It is DeBERTa-v3-large's classifier without weights, for one unpadded sequence. llm/entailment.py makes its initializers
from the model's safetensors file. It does less work than an exported graph: positions come projected, the last layer
computes only the token that the classifier reads, and dense layers work in integers.
"""

from functools import cache
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

GRAPH = Path(__file__).resolve().parents[1] / "haize_voice/llm/deberta.onnx"
LAYERS, WIDTH, HEADS, INNER_WIDTH, POSITIONS, CLASSES = 24, 1024, 16, 4096, 512, 2

nodes: list[onnx.NodeProto] = []
initializers: dict[str, TensorProto] = {}


def node(operator: str, *inputs: str, **attributes: object) -> str:
    nodes.append(helper.make_node(operator, inputs, [output := f"v{len(nodes)}"], **attributes))
    return output


def constant(value: list[int] | float) -> str:
    array = np.array(value, "i8" if isinstance(value, list) else "f4")
    name = f"{array.dtype} {value}"
    initializers[name] = numpy_helper.from_array(array, name)
    return name


def weight(name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
    if name not in initializers:
        initializers[name] = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        initializers[name].external_data.add(key="location", value="given-at-load")
    return name


@cache
def in_bytes(rows: str) -> tuple[str, str, str]:
    """Each row's least value, its step, and the row in such steps. One step for all the rows would ruin the model."""
    least, most = (node(end, rows, constant([-1])) for end in ("ReduceMin", "ReduceMax"))
    step = node("Add", node("Div", node("Sub", most, least), constant(255)), constant(1e-20))
    return least, step, node("QuantizeLinear", node("Div", node("Sub", rows, least), step), constant(1))


def linear(rows: str, name: str, outputs: int = WIDTH, inputs: int = WIDTH) -> str:
    least, step, levels = in_bytes(rows)
    products = node("MatMulInteger", levels, weight(f"{name}.weight", inputs, outputs, kind=TensorProto.INT8))
    stepped = node("Mul", node("Cast", products, to=TensorProto.FLOAT), step)
    shifted = node("Add", stepped, node("Mul", least, weight(f"{name}.weight.sums", outputs)))
    return node("Add", node("Mul", shifted, weight(f"{name}.weight.steps", outputs)), weight(f"{name}.bias", outputs))


def normalised(rows: str, name: str) -> str:
    scale, bias = (weight(f"{name}.LayerNorm.{part}", WIDTH) for part in ("weight", "bias"))
    return node("LayerNormalization", rows, scale, bias, epsilon=1e-7)


def by_head(rows: str, transposed: bool = False) -> str:
    split = node("Reshape", rows, constant([0, HEADS, WIDTH // HEADS]))
    return node("Transpose", split, perm=[1, 2, 0] if transposed else [1, 0, 2])


def first(tensor: str, axis: int) -> str:
    return node("Slice", tensor, constant([0]), constant([1]), constant([axis]))


def layer(states: str, asking: str, offsets: str, name: str) -> str:
    """`asking` holds the rows of `states` whose outputs are needed."""
    query, key, value = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
    queries, keys = by_head(linear(asking, query)), by_head(linear(states, key), transposed=True)
    position_queries, position_keys = (
        node("Gather", weight(f"{part}.positions", POSITIONS, WIDTH), "buckets") for part in (query, key)
    )
    to_position = node("MatMul", queries, by_head(position_keys, transposed=True))
    from_position = node("MatMul", by_head(position_queries), keys)
    scores = node(
        "Sum",
        node("MatMul", queries, keys),
        node("GatherElements", to_position, offsets, axis=2),
        node("GatherElements", from_position, offsets, axis=1),
    )
    attention = node("Softmax", node("Mul", scores, constant((3 * WIDTH / HEADS) ** -0.5)))
    attended = node("Transpose", node("MatMul", attention, by_head(linear(states, value))), perm=[1, 0, 2])
    attended = linear(node("Reshape", attended, constant([0, WIDTH])), f"{name}.attention.output.dense")
    states = normalised(node("Add", attended, asking), f"{name}.attention.output")
    inner = node("Gelu", linear(states, f"{name}.intermediate.dense", outputs=INNER_WIDTH))
    return normalised(node("Add", linear(inner, f"{name}.output.dense", inputs=INNER_WIDTH), states), f"{name}.output")


def main() -> None:
    states, offsets = normalised("words", "deberta.embeddings"), node("Expand", "offsets", constant([HEADS, 1, 1]))
    for index in range(LAYERS - 1):
        states = layer(states, states, offsets, f"deberta.encoder.layer.{index}")
    states = layer(states, first(states, 0), first(offsets, 1), f"deberta.encoder.layer.{LAYERS - 1}")
    logits = linear(node("Gelu", linear(states, "pooler.dense")), "classifier", outputs=CLASSES)
    inputs = [
        helper.make_tensor_value_info("words", TensorProto.FLOAT, ["tokens", WIDTH]),
        helper.make_tensor_value_info("buckets", TensorProto.INT64, ["distances"]),
        helper.make_tensor_value_info("offsets", TensorProto.INT64, ["tokens", "tokens"]),
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, CLASSES])]
    graph = helper.make_graph(nodes, "deberta", inputs, outputs, list(initializers.values()))
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])
    GRAPH.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
