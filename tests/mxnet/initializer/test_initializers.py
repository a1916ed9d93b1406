"""The random initializers have the spreads of their formulas; registries and files work."""

import pickle

import numpy as np
import pytest

import mxnet as mx

SHAPE = (60, 20, 3, 3)  # 180 inputs and 540 outputs for each unit


def filled(initializer, shape=SHAPE, **options):
    mx.random.seed(0)
    array = mx.nd.zeros(shape, **options)
    initializer(mx.init.InitDesc("a_weight"), array)
    return array.asnumpy().astype(float)


@pytest.mark.parametrize(
    ("initializer", "variance", "uniform"),
    [
        (mx.init.Uniform(0.5), 0.25 / 3, True),
        (mx.init.Normal(0.5), 0.25, False),
        (mx.init.Xavier(), 1 / 360, True),
        (mx.init.Xavier("gaussian", "in", 2), 2 / 180, False),
        (mx.init.Xavier("gaussian", "out", 2), 2 / 540, False),
        (mx.init.MSRAPrelu(slope=0.5), 2 / 1.25 / 360, False),
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_spread(initializer, variance, uniform, dtype):
    values = filled(initializer, dtype=dtype)
    assert np.mean(values**2) == pytest.approx(variance, rel=0.05)
    assert abs(values.mean()) < 0.05 * np.sqrt(variance)
    assert (np.abs(values).max() < 1.001 * np.sqrt(3 * variance)) == uniform


@pytest.mark.parametrize("shape", [(3, 2, 4), (8, 3), (4, 4)])
def test_orthogonal(shape, gpu):
    matrix = filled(mx.init.Orthogonal(2, "normal"), shape, ctx=gpu).reshape(shape[0], -1)
    np.testing.assert_allclose(np.linalg.svd(matrix, compute_uv=False), 2, rtol=1e-5)


def test_load_from_a_file(tmp_path):
    mx.nd.save(str(tmp_path / "saved"), {"arg:a_weight": mx.nd.array([1, 2])})
    assert filled(mx.init.Load(tmp_path / "saved"), 2).tolist() == [1, 2]


def test_numpy_arguments_are_written_as_plain_numbers():
    assert mx.init.Normal(np.float32(0.5)).dumps() == '["normal", {"sigma": 0.5}]'


def test_pickles_name_the_public_module():
    saved = pickle.dumps(mx.init.Xavier(), 0)
    assert b"mxnet.initializer\nXavier" in saved
    assert pickle.loads(saved) == mx.init.Xavier()


def test_registry_of_a_programs_own_classes():
    class Shape:
        pass

    register, create = mx.registry.get_register_func(Shape, "shape"), mx.registry.get_create_func(Shape, "shape")

    @register
    @mx.registry.get_alias_func(Shape, "shape")("box")
    class Square(Shape):
        def __init__(self, side=1):
            self.side = side

    assert mx.registry.get_registry(Shape) == {"square": Square, "box": Square}
    assert [create("BOX", 2).side, create(shape="square", side=3).side, create('["box", {"side": 4}]').side] == [
        2,
        3,
        4,
    ]
    with pytest.warns(UserWarning, match="'box' now means"):
        register(Square, "box")
    with pytest.raises(AssertionError, match=r"'circle' is not registered. Use one of box, square"):
        create("circle")
