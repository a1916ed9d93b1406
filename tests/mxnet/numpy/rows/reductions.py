from tests.mxnet.numpy.table import Row, booleans, normal

ROWS = [
    Row("sum", lambda np, x: np.sum(x), normal(2, 3)),
    Row("sum along an axis", lambda np, x: x.sum(axis=-1, keepdims=True), normal(2, 3), edges=False),
    Row("sum along no axis", lambda np, x: np.sum(x, axis=()), normal(2, 3)),
    Row("sum of booleans", lambda np, x: np.sum(x, 0), booleans(4, 3), edges=False),
]
