"""Runs sources in ONNX Runtime with every node derived, whether or not a rule is written for it."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from mxnet._core.export.onnx.builder import Builder
from mxnet._core.export.onnx.derived import derive
from mxnet._core.export.onnx.kernels import fit_to_kernels
from mxnet._core.graph.ir import Value


class Derived:
    def __init__(self, source, opset=18):
        builder = Builder(opset, [node.name for node in source.inputs])
        names = {Value(node): node.name for node in source.inputs}
        builder.types.update((name, source.types[value]) for value, name in names.items())
        for node in source.nodes:
            results = derive(builder, source, node, [names[value] for value in node.inputs])
            names.update(zip(node.outputs, results, strict=True))
        outputs = [builder.add("Identity", names[value]) for value in source.outputs]
        needed, steps = set(outputs), []
        for step in reversed(builder.steps):
            if needed.intersection(step.outputs):
                needed.update(step.inputs)
                steps.insert(0, step)
        self.ops, builder.steps = [step.op for step in steps[: -len(outputs)]], []
        fit_to_kernels(builder, steps)

        def port(name, value):
            sizes = [None if size < 0 else size for size in source.shape(value)]
            return helper.make_tensor_value_info(name, builder.type_code(source.types[value]), sizes)

        graph = helper.make_graph(
            [helper.make_node(step.op, step.inputs, step.outputs, **step.attrs) for step in builder.steps],
            "derived",
            [port(node.name, Value(node)) for node in source.inputs],
            list(map(port, outputs, source.outputs)),
            [numpy_helper.from_array(each.numpy(), name) for name, each in builder.constants.items() if name in needed],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=9)
        onnx.checker.check_model(model, full_check=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        self.names = [node.name for node in source.inputs]

    def __call__(self, *inputs):
        return self.session.run(None, dict(zip(self.names, map(np.asarray, inputs), strict=True)))
