"""Export to ONNX. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare, declare_submodule

declare(globals(), functions="export_model get_operator_support")
declare_submodule(globals(), "mx2onnx", functions="export_model get_operator_support")
