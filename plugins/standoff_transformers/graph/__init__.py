"""Builds an ONNX graph from a model's safetensors, without PyTorch."""

GRAPH_VERSION = 3
"""Raise it with any change to the graph, so that cached graphs and stored results are remade."""
