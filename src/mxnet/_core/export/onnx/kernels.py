"""Casts around the steps for whose type ONNX Runtime 1.20 has no CPU kernel."""

from __future__ import annotations

import torch

from mxnet._core.export.onnx.builder import Builder, Step, Unsupported

# ONNX Runtime widens float16 itself, and a GPU computes in it, so those steps are left alone.
_SINGLE = frozenset({torch.float16, torch.float32})
_FLOATS = _SINGLE | {torch.float64}
_NUMBERS = _FLOATS | {torch.int32, torch.int64}
_BYTES = frozenset({torch.int8, torch.uint8})
_KERNELS = {
    op: types
    for types, ops in (
        (_SINGLE, "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sinh Tan Erf Det Mean Resize GridSample Col2Im"),
        (_SINGLE, "Conv ConvTranspose AveragePool GlobalAveragePool GlobalMaxPool LpPool MaxRoiPool LSTM GRU RNN"),
        (_SINGLE, "Celu Elu Gelu HardSigmoid HardSwish Hardmax LeakyRelu PRelu Selu Softplus Softsign"),
        (_SINGLE, "InstanceNormalization LRN"),
        (_FLOATS, "Ceil Floor Round Exp Log Sin Sqrt Reciprocal Sigmoid Tanh Softmax LogSoftmax Sum Gemm IsNaN"),
        (_FLOATS, "BatchNormalization LayerNormalization LpNormalization MaxPool RoiAlign DepthToSpace SpaceToDepth"),
        (_FLOATS | {torch.int32}, "Relu ArgMax ArgMin"),
        (_NUMBERS, "Add Sub Mul Div Pow Neg Max Min Less LessOrEqual Greater GreaterOrEqual MatMul Einsum CumSum TopK"),
        (_NUMBERS, "ReduceSum ReduceMean ReduceProd ReduceMax ReduceMin ReduceL1 ReduceL2 ReduceSumSquare"),
        (_NUMBERS, "ReduceLogSum ReduceLogSumExp Where"),
        (_FLOATS | {torch.int64, torch.bool}, "Trilu"),
        (_NUMBERS | _BYTES, "Abs Sign Mod Clip Pad"),
        (_NUMBERS | {torch.bool}, "Equal"),
        (_NUMBERS | _BYTES | {torch.bool}, "Expand Tile"),
        (_NUMBERS - {torch.float16}, "Range"),
        (_FLOATS - {torch.float16}, "IsInf"),
        (frozenset({torch.float32}), "NonMaxSuppression"),
    )
    for op in ops.split()
}
_NEWEST_OPSET = {"RoiAlign": 21, "MaxRoiPool": 21}  # even in ONNX Runtime 1.32
# Each of these holds every value of the type, except that float32 rounds float64.
_STAND_INS = {
    **dict.fromkeys((torch.bool, torch.int8, torch.uint8, torch.int16), (torch.int32, torch.float32)),
    **dict.fromkeys((torch.float16, torch.bfloat16, torch.float64), (torch.float32,)),
    torch.int32: (torch.int64, torch.float64),
}


def fit_to_kernels(builder: Builder, steps: list[Step]) -> set[str]:
    """Add ``steps`` to the graph. Returns the operators that now compute in float32 in place of float64."""
    rounded = set()
    for step in steps:
        if builder.opset > (newest := _NEWEST_OPSET.get(step.op, builder.opset)):
            raise Unsupported(f"ONNX Runtime has no {step.op} after opset {newest}")
        types = _KERNELS.get(step.op)
        if types is None or (dtype := builder.types[step.inputs[step.op == "Where"]]) in types:
            builder.steps.append(step)
            continue
        stand_in = next((each for each in _STAND_INS.get(dtype, ()) if each in types), None)
        if stand_in is None:
            raise Unsupported(f"ONNX Runtime has no {step.op} for {str(dtype).removeprefix('torch.')}")
        if dtype is torch.float64:
            rounded.add(step.op)
        inputs = [
            builder.cast(name, stand_in) if builder.types.get(name) == dtype and (at or step.op != "Where") else name
            for at, name in enumerate(step.inputs)
        ]
        results = builder.add_many(step.op, inputs, len(step.outputs), **step.attrs)
        made = builder.steps[-1]
        for at, (result, name) in enumerate(zip(results, step.outputs, strict=True)):
            if builder.types[result] == builder.types[name]:
                made.outputs = [*made.outputs[:at], name, *made.outputs[at + 1 :]]
            else:
                builder.steps.append(Step("Cast", [result], [name], {"to": builder.type_code(builder.types[name])}))
    return rounded
