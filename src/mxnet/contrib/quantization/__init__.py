"""Converts a trained float32 model to int8, for prediction."""

from mxnet._frontend.paths import publish
from mxnet.contrib.quantization._collectors import _LayerHistogramCollector, _LayerOutputMinMaxCollector
from mxnet.contrib.quantization._gluon import quantize_net, quantize_net_v2
from mxnet.contrib.quantization._histograms import (
    _get_optimal_threshold,
    _get_optimal_thresholds,
    combine_histogram,
)
from mxnet.contrib.quantization._steps import _calibrate_quantized_sym, _quantize_params, _quantize_symbol
from mxnet.contrib.quantization._symbolic import calib_graph, quantize_graph, quantize_model, quantize_model_mkldnn

__all__ = [
    "calib_graph",
    "combine_histogram",
    "quantize_graph",
    "quantize_model",
    "quantize_model_mkldnn",
    "quantize_net",
    "quantize_net_v2",
]

publish(__name__, _LayerHistogramCollector, _LayerOutputMinMaxCollector)
