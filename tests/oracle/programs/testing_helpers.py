"""``mx.test_utils``: what its checks accept and refuse, and what its helpers return."""

import os

import numpy as np

import mxnet as mx
from mxnet import test_utils as tu
from tests.oracle import program, raised


def star_import():
    names = {}
    exec("from mxnet.test_utils import *", names)
    return sorted(name for name in names if not name.startswith("_"))


def tolerances():
    tables = [tu.default_rtols(), tu.default_atols(), tu.default_numeric_eps()]
    half, single = np.zeros(1, "float16"), mx.nd.zeros(1)
    return {
        "tables": [{str(dtype): float(value) for dtype, value in table.items()} for table in tables],
        "pair": tu.get_tols(half, single, None, 0.5),
        "by dtype": tu.get_tols(single, single, {np.dtype("float32"): 0.25}, None),
        "defaults": [tu.get_rtol(), tu.get_atol(), tu.get_etol(), tu.get_rtol(None, np.dtype("float16"))],
    }


@program(cases=["float16", "float32", "float64"])
def closeness(dtype):
    base, verdicts = np.array([1, 2, 4], dtype), {}
    for gap in 0, 1e-6, 5e-4, 5e-2, 0.5:
        moved = (base + gap).astype(dtype)
        arrays = mx.nd.array(base, dtype=dtype), mx.nd.array(moved, dtype=dtype)
        verdicts[str(gap)] = [
            raised(tu.assert_almost_equal, base, moved),
            raised(tu.assert_almost_equal, *arrays),
            raised(tu.assert_almost_equal, arrays[0], moved, rtol=1e-3, atol=0),
            raised(tu.assert_allclose, base, moved),
            bool(tu.almost_equal(base, moved)),
            bool(tu.same(base, moved)),
        ]
    return verdicts


def special_comparisons():
    holed, full, array = np.array([1, np.nan, 3, 4]), np.array([1.0, 2, 3, 4]), mx.nd.ones((2, 2))
    return [
        raised(tu.assert_almost_equal, holed, holed),
        raised(tu.assert_almost_equal, holed, holed, equal_nan=True),
        raised(tu.assert_almost_equal_ignore_nan, holed, full),
        raised(tu.assert_almost_equal_ignore_nan, holed, full + 1),
        raised(tu.assert_almost_equal_with_err, full, np.array([1.0, 2, 3, 9]), etol=0.3),
        raised(tu.assert_almost_equal_with_err, full, np.array([1.0, 2, 9, 9]), etol=0.3),
        raised(tu.assert_almost_equal, np.ones((2, 2)), np.ones(2)),
        raised(tu.assert_almost_equal, np.ones((2, 2)), np.ones(2), use_broadcast=False),
        raised(tu.assert_almost_equal, np.ones(2), 1.0),
        raised(tu.compare_ndarray_tuple, (array, (array, None)), (array, (array + 1, None))),
        raised(tu.assert_exception, int, ValueError, "x"),
        raised(tu.assert_exception, int, ValueError, "1"),
        [bool(tu.same_array(array, other)) for other in (array, array.copy(), array.reshape(2, 2), array[0])],
    ]


def seeded_inputs():
    return {
        "shapes": [list(map(int, each)) for each in (tu.rand_shape_2d(), tu.rand_shape_3d(), tu.rand_shape_nd(4, 5))],
        "normal": tu.random_arrays((2, 3), (2,)),
        "uniform": tu.random_uniform_arrays((2,), low=-1, high=3, dtype=np.float64),
        "array": tu.rand_ndarray((2, 2), dtype="float64"),
        "point": list(map(int, tu.rand_coord_2d(0, 50, 50, 100))),
    }


def references():
    data = np.arange(24.0).reshape(2, 3, 4)
    return [
        [tu.np_reduce(data, axis, keep, np.max) for axis in (None, 1, (0, 2)) for keep in (False, True)],
        [tu.collapse_sum_like(data, shape) for shape in ((3, 1), (2, 1, 4), (2, 3, 4))],
        [tu.assign_each(data[0], lambda x: x * x), tu.assign_each2(data[0], data[1], max)],
        [tu.create_vector(3), tu.create_2d_tensor(2, 3), tu.get_identity_mat(2), tu.get_identity_mat_batch(2)],
    ]


def symbolic_checks():
    a, b = mx.sym.var("a"), mx.sym.var("b")
    x, y, head = np.random.rand(2, 3) + 1, np.random.rand(2, 3) + 1, np.random.rand(2, 3)
    loose = {"numeric_eps": 1e-2, "rtol": 1e-2, "atol": 1e-2}
    results = {
        "forward": tu.check_symbolic_forward(a * b, [x, y], [x * y]),
        "wrong forward": raised(tu.check_symbolic_forward, a * b, {"a": x, "b": y}, [x + y]),
        "wrong names": raised(tu.check_symbolic_forward, a * b, {"a": x, "c": y}, [x * y]),
        "simple": tu.simple_forward(a - b, a=x, b=y),
        "numeric": raised(tu.check_numeric_gradient, a * mx.sym.log(b), [x, y], **loose),
        "numeric add": raised(tu.check_numeric_gradient, a * b, [x, y], grad_nodes={"a": "add", "b": "null"}, **loose),
        "blocked": raised(tu.check_numeric_gradient, a * mx.sym.BlockGrad(b), [x, y], **loose),
        "blocked, unchecked": raised(
            tu.check_numeric_gradient, a * mx.sym.BlockGrad(b), [x, y], grad_nodes=["a"], **loose
        ),
        "structure": [tu.same_symbol_structure(a * b, other) for other in (b * a, a + b)],
        "backward": dict(tu.check_symbolic_backward(a * b, [x, y], [head], [head * y, head * x])),
    }
    for request in "write", "add", "null":
        for label, expected in ("right", [head * y, head * x]), ("wrong", [head * y, head]):
            results[request + label] = raised(
                tu.check_symbolic_backward, a * b, [x, y], [head], expected, grad_req=request
            )
    return results


def consistency():
    data = mx.sym.var("data")
    layer, other = (mx.sym.Activation(data, act_type=kind, name="act") for kind in ("tanh", "sigmoid"))
    settings = [{"ctx": mx.cpu(), "data": (2, 3), "type_dict": {"data": each}} for each in (np.float32, np.float64)]
    sgd = [mx.optimizer.SGD(learning_rate=rate, momentum=0.9) for rate in (0.1, 0.1, 0.5)]
    return [
        dict(tu.check_consistency(layer, settings, arg_params={"data": np.arange(6).reshape(2, 3) / 8})),
        raised(tu.check_consistency, [layer, other], settings),
        raised(tu.compare_optimizer, sgd[0], sgd[1], (3, 4), np.float32),
        raised(tu.compare_optimizer, sgd[0], sgd[2], (3, 4), np.float32),
    ]


def consistency_with_an_earlier_run():
    net, settings, drawn = mx.sym.var("data") * 2, [{"ctx": mx.cpu(), "data": (2,)}] * 2, {}
    earlier = tu.check_consistency(net, settings, arg_params=drawn)
    return [
        drawn,
        *(raised(tu.check_consistency, net, settings, arg_params=p, ground_truth=earlier) for p in (drawn, {})),
    ]


def generators():
    buckets, probs = tu.gen_buckets_probs_with_ppf(lambda p: p, 4)
    uniform, skewed = (lambda n: np.random.rand(n)), (lambda n: np.random.rand(n) ** 2)
    p_value, observed, expected = tu.chi_square_check(uniform, buckets, probs, 1000)
    return [
        [float(p_value), observed.tolist(), expected.tolist()],
        [bool(tu.mean_check(each, 0.5, 12**-0.5, 1000)) for each in (uniform, skewed)],
        [bool(tu.var_check(np.random.standard_normal, sigma, 1000)) for sigma in (1, 2)],
        [raised(tu.verify_generator, each, buckets, probs, 1000) for each in (uniform, skewed)],
    ]


def surroundings():
    attempts = []

    def third_time_lucky():
        attempts.append(1)
        assert len(attempts) % 3 == 0

    with tu.environment({"REGLUON_TEST_A": "1", "PATH": None}):
        inside = [os.environ.get("REGLUON_TEST_A"), os.environ.get("PATH")]
    with mx.cpu(1):
        tu.set_default_context(mx.cpu(2))
        chosen = str(mx.nd.ones(1).context)
    return [
        [inside, "REGLUON_TEST_A" in os.environ, "PATH" in os.environ],
        [chosen, str(tu.default_context())],
        [raised(tu.retry(3)(third_time_lucky)), raised(tu.retry(2)(third_time_lucky))],
    ]
