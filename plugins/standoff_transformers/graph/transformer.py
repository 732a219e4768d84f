"""The graph of a BERT-like encoder (Devlin et al. 2019), for windows laid end to end.

A batch is one row of word pieces with no padding. The linear layers take it whole, and attention
loops over its windows. So no work goes on padding, and a window's result is the same, to the
last bit, whatever shares its batch.
"""

from pathlib import Path

import numpy as np

from standoff_transformers.arrays import Floats
from standoff_transformers.checkpoint import Checkpoint, Head
from standoff_transformers.graph import relative_positions
from standoff_transformers.graph.families import FAMILIES, activation_of, first_position
from standoff_transformers.graph.linear import int8_product, product
from standoff_transformers.graph.weights import Weights
from standoff_transformers.graph.writer import FUSED, GraphWriter

INPUTS: dict[str, list[str | int]] = {
    "ids": [1, "pieces"],
    "segments": [1, "pieces"],
    "positions": [1, "pieces"],
    "starts": ["windows"],
    "ends": ["windows"],
}


def write_graph(checkpoint: Checkpoint, head: Head, int8: bool, folder: Path) -> None:
    """Write `model.onnx` and `weights.bin` into a folder."""
    with (folder / "weights.bin").open("wb") as file:
        op = GraphWriter(file)
        output = _Transformer(checkpoint, op, int8).output(head)
        op.save(folder / "model.onnx", INPUTS, output)


class _Transformer:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint, op: GraphWriter, int8: bool) -> None:
        self.op, self.config = op, checkpoint.config
        config, self.kind = self.config, self.config["model_type"]
        self.family = FAMILIES[self.kind]
        self.weights = Weights(checkpoint, self.family.prefix)
        self.product = int8_product if int8 else product
        self.layers = config.get("num_hidden_layers") or config.get("n_layers", 12)
        self.heads = config.get("num_attention_heads") or config.get("n_heads", 12)
        self.epsilon = config.get("layer_norm_eps", 1e-7 if self.kind == "deberta-v2" else 1e-12)
        self.longest = config.get("max_position_embeddings", 512)
        if self.kind == "mpnet":
            self.biases = op.constant(relative_positions.mpnet_table(self.weights, self.longest))
        elif self.kind == "deberta-v2":
            self.distances = relative_positions.deberta_vectors(self.weights, config, self.longest)

    def output(self, head: Head) -> str:
        states = self.embeddings()
        for number in range(self.layers):
            is_last = number == self.layers - 1
            states = self.layer(
                states, self.family.layer.format(number), head == "text" and is_last
            )
        if head == "tokens":
            return self.dense(states, "classifier")
        if head == "text":
            hidden, activation, last = self.family.text_head
            weight, bias = self.weights.of_layer(hidden)
            return self.dense(
                self.activated(product(self.op, states, weight), bias, activation), last
            )
        return states

    def embeddings(self) -> str:
        op, weights = self.op, self.weights
        total = op("Gather", weights["embeddings.word_embeddings.weight"], "ids")
        name = "embeddings.token_type_embeddings.weight"
        if name in weights:
            segments = op("Min", "segments", len(weights[name]) - 1)
            total = op("Add", total, op("Gather", weights[name], segments))
        if self.kind != "deberta-v2":
            table = weights["embeddings.position_embeddings.weight"][first_position(self.config) :]
            total = op("Add", total, op("Gather", table, "positions"))
        return self.normalised(total, "embeddings.LayerNorm")

    def layer(self, states: str, prefix: str, first_only: bool) -> str:
        """With `first_only`, keep only each window's first piece: all that a classifier reads."""
        op, family = self.op, self.family
        attended = self.attention(states, [prefix + name for name in family.query_key_value])
        if first_only:
            states, attended = (op("Gather", rows, "starts", axis=1) for rows in (states, attended))
        states = self.residual(
            states, attended, prefix + family.attention_output, prefix + family.attention_norm
        )
        weight, bias = self.weights.of_layer(prefix + family.intermediate)
        hidden = self.activated(self.product(op, states, weight), bias, activation_of(self.config))
        return self.residual(states, hidden, prefix + family.output, prefix + family.output_norm)

    def attention(self, states: str, names: list[str]) -> str:
        op, layers = self.op, [self.weights.of_layer(name) for name in names]
        weight, bias = (np.concatenate(parts) for parts in zip(*layers, strict=True))
        projected = op("Add", self.product(op, states, weight), bias)
        width = len(bias) // 3 // self.heads
        scale = (3 * width if self.kind == "deberta-v2" else width) ** -0.5

        def window(number: str) -> str:
            index = op("Unsqueeze", number, [0])
            start, end = op("Gather", "starts", index), op("Gather", "ends", index)
            rows = op("Slice", projected, start, end, [1])
            query, key, value = op.several(3, "Split", rows, axis=2, num_outputs=3)
            inputs = [query, key, value]
            if self.kind == "mpnet":
                length = op("Sub", end, start)
                inputs += [
                    "",
                    "",
                    relative_positions.mpnet_bias(op, self.biases, length, self.longest),
                ]
            elif self.kind == "deberta-v2":
                tables = self.by_distance(*layers[0], scale), self.by_distance(*layers[1], scale)
                length = op("Sub", end, start)
                inputs += ["", "", relative_positions.deberta_bias(op, query, key, tables, length)]
            return op(
                "MultiHeadAttention", *inputs, num_heads=self.heads, scale=scale, domain=FUSED
            )

        return op.concatenated(op("Size", "starts"), window, axis=1)

    def by_distance(self, weight: Floats, bias: Floats, scale: float) -> Floats:
        """Project DeBERTa's distance vectors, to shape (heads, head width, distances)."""
        projected: Floats = (self.distances @ weight.T + bias) * np.float32(scale)
        return projected.T.reshape(self.heads, -1, len(projected))

    def residual(self, states: str, update: str, linear: str, norm: str) -> str:
        weight, bias = self.weights.of_layer(linear)
        update = self.op("Add", self.product(self.op, update, weight), bias)
        return self.normalised(self.op("Add", update, states), norm)

    def normalised(self, rows: str, name: str) -> str:
        return self.op(
            "LayerNormalization", rows, *self.weights.of_layer(name), epsilon=self.epsilon
        )

    def dense(self, rows: str, name: str) -> str:
        """Add a head's layer, which is too small to gain from int8."""
        weight, bias = self.weights.of_layer(name)
        return self.op("Add", product(self.op, rows, weight), bias)

    def activated(self, rows: str, bias: Floats, activation: str) -> str:
        if activation in ("gelu_new", "gelu_pytorch_tanh"):
            return self.op("FastGelu", rows, bias, domain=FUSED)
        domain = FUSED if activation == "gelu" else ""
        return self.op(activation.capitalize(), self.op("Add", rows, bias), domain=domain)
