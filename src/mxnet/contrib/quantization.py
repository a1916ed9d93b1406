"""Quantization to int8. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare

declare(globals(), functions="calib_graph combine_histogram quantize_graph quantize_model quantize_model_mkldnn")
declare(globals(), functions="quantize_net quantize_net_v2")
