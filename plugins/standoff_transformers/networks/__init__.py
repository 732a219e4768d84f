"""The three ways to run a model: a graph built here, an ONNX file of its own, or PyTorch."""
