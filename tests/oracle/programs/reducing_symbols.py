"""Names and partly known shapes of reductions, products and linear algebra in graphs."""

import mxnet as mx
from tests.oracle import program


@program(cases=["det", "slogdet", "gelqf", "syevd", "potrf", "gemm", "gemm2", "trsm", "maketrian"])
def linalg_names(name):
    symbol = getattr(mx.sym.linalg, name)()
    return [symbol.list_arguments(), symbol.list_outputs()]


@program(cases=["sum", "sum_axis", "norm", "argmax", "cumsum", "sort", "argsort", "dot", "all_finite"])
def names(name):
    symbol = getattr(mx.sym, name)()
    return [symbol.list_arguments(), symbol.list_outputs()]


def topk_outputs():
    return [mx.sym.topk(ret_typ=kind).list_outputs() for kind in ["indices", "value", "mask", "both"]]


def partly_known_shapes():
    a, b, c = map(mx.sym.var, "abc")
    return {
        "dot": mx.sym.dot(a, b).infer_shape_partial(a=(0, 3), b=(3, 4)),
        "dot without rhs": mx.sym.dot(a, b).infer_shape_partial(a=(2, 3)),
        "batch_dot": mx.sym.batch_dot(a, b).infer_shape_partial(a=(0, 2, 3), b=(0, 3, 4)),
        "sum": mx.sym.sum(a, axis=1).infer_shape_partial(a=(0, 3, 2)),
        "whole sum": mx.sym.sum(a).infer_shape_partial(a=(0, 3, 2)),
        "gemm": mx.sym.linalg.gemm(a, b, c).infer_shape_partial(a=(2, 3), b=(3, 4)),
    }
