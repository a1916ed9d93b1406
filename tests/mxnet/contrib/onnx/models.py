"""Small ONNX models, written in ONNX's text format, and ONNX Runtime's results for them."""

import numpy as np
import onnx
import onnxruntime

import mxnet as mx


def random(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape).astype(np.float32)


def model_of(opset, inputs, body, outputs="y", **weights):
    """A weight given as a tuple is random and of that shape. A list holds int64."""
    header = f'<ir_version: 8, opset_import: ["" : {opset}]>'
    model = onnx.parser.parse_model(f"{header} g ({inputs}) => ({outputs}) {{ {body} }}")
    for seed, (name, value) in enumerate(weights.items(), 1):
        array = random(*value, seed=seed) if isinstance(value, tuple) else np.asarray(value)
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    return model


def saved(model, folder):
    onnx.save(model, folder / "model.onnx")
    return folder / "model.onnx"


def on_onnxruntime(model, feeds):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"]).run(None, feeds)


def imported(model):
    """A function from the model's inputs to the list of its outputs."""
    importer = mx.contrib.onnx.onnx2mx.import_onnx.GraphProto()
    block = importer.graph_to_gluon(model.graph, mx.cpu(), model.opset_import[0].version)

    def run(*inputs):
        outputs = block(*(mx.nd.array(each, dtype=each.dtype) for each in inputs))
        return [each.asnumpy() for each in (outputs if isinstance(outputs, list | tuple) else [outputs])]

    return run


def assert_same(got, expected):
    for ours, theirs in zip(got, expected, strict=True):
        np.testing.assert_allclose(ours, np.atleast_1d(theirs), rtol=1e-4, atol=1e-5, strict=True)
