"""Builds an ONNX graph from a model's safetensors, without PyTorch."""
