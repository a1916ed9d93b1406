"""Parameter, Constant and ParameterDict: printed forms, states and error types."""

import numpy as np

import mxnet as mx
from mxnet.gluon import Constant, Parameter, ParameterDict
from tests.oracle import program, raised


def _ready(shape=(2,), ctx=None, **options):
    param = Parameter("w", shape=shape, **options)
    param.initialize(mx.init.One(), ctx=ctx)
    return param


def printed_forms():
    params = ParameterDict("net_")
    params.get("weight", shape=(3, 0), dtype="float16")
    params.get("bias", shape=3)
    params.get_constant("table", np.arange(4).reshape(2, 2))
    return [
        repr(item) for item in (params, ParameterDict(), Parameter("p"), Constant("c", mx.nd.ones(2, dtype="int32")))
    ]


def variable_attributes():
    attributes = Parameter("w", shape=(2, 0), dtype="float16", init=mx.init.One(), lr_mult=2).var().list_attr()
    return sorted(item for item in attributes.items() if item[0].startswith("__"))


def error_types():
    waiting = _ready((0,), allow_deferred_init=True)
    return {
        "grad_req": raised(Parameter, "w", grad_req="sum"),
        "stype": raised(Parameter, "w", stype="dense"),
        "data before initialize": raised(Parameter("w", shape=2).data),
        "contexts before initialize": raised(Parameter("w").list_ctx),
        "move before initialize": raised(Parameter("w").reset_ctx, mx.cpu()),
        "write before initialize": raised(Parameter("w").set_data, mx.nd.ones(2)),
        "no shape": raised(Parameter("w").initialize),
        "negative length": raised(_ready, (-1, 2)),
        "deferred data": raised(waiting.data),
        "deferred gradient": raised(waiting.grad),
        "frozen gradient": raised(_ready(grad_req="null").grad),
        "other context": raised(_ready().data, mx.cpu(1)),
        "other shape": raised(_ready().set_data, mx.nd.ones(3)),
        "sparse rows": raised(_ready().row_sparse_data, mx.nd.ones(1)),
        "unknown constant": raised(ParameterDict().get_constant, "c"),
        "unknown key": raised(lambda: ParameterDict()["w"]),
    }


def copies_per_context():
    param = _ready(ctx=[mx.cpu(2), mx.cpu(0)])
    param.data(mx.cpu(2))[:] = 4
    with mx.cpu(2):
        by_default = param.data().copy()
    before = [str(param.list_ctx()), str(param._ctx_map), by_default, param.data(mx.cpu_pinned()).copy()]
    param.reset_ctx(mx.cpu(1))
    return [*before, str(param.list_ctx()), param.data(), param.grad()]


@program(cases=["write", "add"])
def gradients_after_cast(req):
    param = _ready(grad_req=req)
    param.cast("float64")
    for _ in range(2):
        with mx.autograd.record():
            loss = param.data() * 3
        loss.backward()
    gradient = param.grad().copy()
    param.zero_grad()
    return [repr(param), gradient, param.grad()]


def value_set_while_deferred():
    param = _ready((0, 2), allow_deferred_init=True)
    param.set_data(mx.nd.full((3, 2), 7))
    param._finish_deferred_init()
    return [param.shape, param.data()]


def which_initializer_wins():
    params = ParameterDict()
    own, plain = params.get("a_weight", shape=1, init="ones"), params.get("b_bias", shape=1)
    constant, direct = params.get_constant("c", [9]), Parameter("d", shape=1, init="ones")
    params.initialize(mx.init.Constant(5))
    direct.initialize(mx.init.Constant(3))
    return [param.data() for param in (own, plain, constant, direct)]


def sharing():
    owner = ParameterDict("p_")
    weight = owner.get("w", shape=(0, 2), dtype="float32")
    borrower, stranger = ParameterDict("p_", owner), ParameterDict("p_")
    stranger.get("w")
    return {
        "same": borrower.get("w", shape=(3, 0), dtype=np.float32, init=None) is weight,
        "shape": weight.shape,
        "other shape": raised(borrower.get, "w", shape=(4, 2)),
        "other dtype": raised(borrower.get, "w", dtype="float64"),
        "other rate": raised(borrower.get, "w", lr_mult=2),
        "same name": raised(owner.update, stranger),
    }
