from tests.mxnet.numpy.table import Row, integers, normal

X = normal(2, 3)
ROWS = [
    Row("zeros", lambda np: np.zeros((2, 0, 3))),
    Row("ones", lambda np: np.ones((), dtype="int32")),
    Row("empty", lambda np: np.empty((0, 2))),
    Row("full", lambda np: np.full((2, 3), 1.5)),
    Row("full of booleans", lambda np: np.full(2, True)),
    Row("full of an array", lambda np, x: np.full((2, 3), x), normal(3)),
    Row("full_like", lambda np, x: np.full_like(x, 2.5), integers(0, 9, 3)),
    Row("zeros_like", lambda np, x: np.zeros_like(x), X),
    Row("ones_like", lambda np, x: np.ones_like(x, dtype="int64"), X),
    Row("empty_like", lambda np, x: np.empty_like(x, shape=(0, 2)), X, gradient=False),
    Row("arange", lambda np: np.arange(5.0)),
    Row("arange downwards", lambda np: np.arange(9, 0, -4, dtype="int64")),
    Row("arange of fractions", lambda np: np.arange(-1, 1, 0.1)),
    Row("arange of nothing", lambda np: np.arange(3.0, 1)),
    Row("linspace", lambda np: np.linspace(1, 2, 5)),
    Row("linspace without its end", lambda np: np.linspace(1, 2, 4, endpoint=False)),
    Row("linspace of arrays", lambda np, x: np.linspace(x, 5, 4, axis=-1), normal(2), hybridize=False),
    Row("logspace", lambda np: np.logspace(0, 2, 4, base=3)),
    Row("eye", lambda np: np.eye(2, 4, 1)),
    Row("eye without columns", lambda np: np.eye(2, 0)),
    Row("identity", lambda np: np.identity(3)),
    Row("indices", lambda np: np.indices((2, 3))),
    *(
        Row(f"{name} {count}", lambda np, name=name, count=count: getattr(np, name)(count))
        for name in ("hanning", "hamming", "blackman")
        for count in (1, 6)
    ),
]
