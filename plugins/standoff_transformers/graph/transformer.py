"""The graph of a BERT-like encoder (Devlin et al. 2019), for windows laid end to end.

A batch is one matrix, with a row for each word piece and no padding. The linear layers take it
whole, and attention loops over its windows. So no work goes on padding, and a window's result is
the same, to the last bit, whatever shares its batch.
"""

from pathlib import Path

import numpy as np

from standoff import SetupError
from standoff_transformers.arrays import Floats
from standoff_transformers.checkpoint import Checkpoint, Head
from standoff_transformers.graph import relative_positions
from standoff_transformers.graph.families import (
    ACTIVATIONS,
    FAMILIES,
    activation_of,
    depth_and_heads,
    epsilon_of,
    first_position,
)
from standoff_transformers.graph.linear import int8_linear, linear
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
        transformer = _Transformer(checkpoint, op, int8)
        output = transformer.output(head)
        checkpoint.refuse_unused(head, transformer.weights.unused)
        op.save(folder / "model.onnx", INPUTS, output)


class _Transformer:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint, op: GraphWriter, int8: bool) -> None:
        self.op, self.checkpoint = op, checkpoint
        config = self.config = checkpoint.config
        self.kind = config["model_type"]
        self.family = FAMILIES[self.kind]
        self.weights = Weights(checkpoint, self.family.prefix)
        self.linear = int8_linear if int8 else linear
        self.depth, self.heads = depth_and_heads(config)
        self.epsilon = epsilon_of(config)
        self.longest = config.get("max_position_embeddings", 512)
        if self.kind == "mpnet":
            self.biases = op.constant(relative_positions.mpnet_table(self.weights, self.longest))
        elif self.kind == "deberta-v2":
            self.distances = relative_positions.deberta_vectors(self.weights, config, self.longest)

    def output(self, head: Head) -> str:
        states = self.embeddings()
        for number in range(self.depth):
            first_only = head == "text" and number == self.depth - 1
            states = self.layer(states, self.family.layer.format(number), first_only)
        if head == "tokens":
            return self.logits(states, "classifier")
        if head == "text":
            hidden, activation, last = self.family.text_head
            pooled = linear(self.op, states, *self.weights.of_layer(hidden))
            return self.logits(self.activated(pooled, activation), last)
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
        hidden = self.linear(op, states, *self.weights.of_layer(prefix + family.intermediate))
        hidden = self.activated(hidden, activation_of(self.config))
        return self.residual(states, hidden, prefix + family.output, prefix + family.output_norm)

    def attention(self, states: str, names: list[str]) -> str:
        """Project all rows to queries, keys and values at once, then attend within each window."""
        op, layers = self.op, [self.weights.of_layer(name) for name in names]
        weight, bias = (np.concatenate(parts) for parts in zip(*layers, strict=True))
        projected = self.linear(op, states, weight, bias)
        width = len(bias) // 3 // self.heads
        scale = (3 * width if self.kind == "deberta-v2" else width) ** -0.5

        def window(number: str) -> str:
            index = op("Unsqueeze", number, [0])
            start, end = op("Gather", "starts", index), op("Gather", "ends", index)
            rows = op("Slice", projected, start, end, [1])
            query, key, value = op.several(3, "Split", rows, axis=2, num_outputs=3)
            by_position = ""  # in ONNX, an optional input that is left out has the empty name
            if self.kind == "mpnet":
                length = op("Sub", end, start)
                by_position = relative_positions.mpnet_bias(op, self.biases, length, self.longest)
            elif self.kind == "deberta-v2":
                tables = self.by_distance(*layers[0], scale), self.by_distance(*layers[1], scale)
                length = op("Sub", end, start)
                by_position = relative_positions.deberta_bias(op, query, key, tables, length)
            inputs = query, key, value, "", "", by_position
            return op(
                "MultiHeadAttention", *inputs, num_heads=self.heads, scale=scale, domain=FUSED
            )

        return op.concatenated(op("Size", "starts"), window, axis=1)

    def by_distance(self, weight: Floats, bias: Floats, scale: float) -> Floats:
        """Project DeBERTa's distance vectors, to shape (heads, head width, distances)."""
        projected: Floats = (self.distances @ weight.T + bias) * np.float32(scale)
        return projected.T.reshape(self.heads, -1, len(projected))

    def residual(self, states: str, update: str, dense: str, norm: str) -> str:
        """Pass `update` through the layer `dense`, add it to `states`, and normalise the sum."""
        update = self.linear(self.op, update, *self.weights.of_layer(dense))
        return self.normalised(self.op("Add", update, states), norm)

    def normalised(self, rows: str, name: str) -> str:
        return self.op(
            "LayerNormalization", rows, *self.weights.of_layer(name), epsilon=self.epsilon
        )

    def logits(self, rows: str, name: str) -> str:
        """Add a classifier's output layer, which is too small to gain from int8."""
        weight, bias = self.weights.of_layer(name)
        if len(bias) != len(labels := self.checkpoint.labels):
            raise SetupError(
                f"{self.checkpoint} has {len(bias)} outputs, but its config.json gives"
                f" {len(labels)} labels. Name each output in `id2label` there."
            )
        return linear(self.op, rows, weight, bias)

    def activated(self, rows: str, activation: str) -> str:
        operator, domain = ACTIVATIONS[activation]
        return self.op(operator, rows, domain=domain)
