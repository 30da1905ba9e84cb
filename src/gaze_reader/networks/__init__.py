"""The ONNX networks: finding, rewriting and running them."""
