"""The network at run time: its labels, its windows and ONNX inference."""
