from tests.mxnet.numpy.table import Row, booleans, given, integers, normal

X, V, MASK = normal(2, 3), normal(5), booleans(2, 3)
ROWS = [
    Row("where", lambda np, c, x, y: np.where(c, x, y), MASK, X, normal(3)),
    Row("where else a number", lambda np, c, x: np.where(c, x, 2), MASK, X),
    Row("where a number", lambda np, c, x: np.where(c, -1e6, x), MASK, X, gradient=False),
    Row("where two numbers", lambda np, c: np.where(c, 1.0, 2.5), MASK),
    Row("where a fraction beside integers", lambda np, c, x: np.where(c, x, 0.5), MASK, integers(0, 9, 3)),
    Row("where alone", lambda np, c: np.where(c), MASK, hybridize=False),
    Row("nonzero", lambda np, x: np.nonzero(x), integers(0, 2, 3, 4), hybridize=False),
    Row("take", lambda np, x, at: np.take(x, at), X, integers(-6, 6, 2, 2)),
    Row("take along an axis", lambda np, x, at: x.take(at, 1), X, integers(0, 3, 4)),
    Row("take clipped", lambda np, x, at: np.take(x, at, mode="clip"), V, given([-3, 2, 9], "int32")),
    Row("take wrapped", lambda np, x, at: np.take(x, at, mode="wrap"), V, given([-3, 2, 9], "int32")),
    Row("delete", lambda np, x: np.delete(x, -2), X),
    Row("delete a slice", lambda np, x: np.delete(x, slice(0, None, 2), 1), X),
    Row("delete places", lambda np, x, at: np.delete(x, at), V, given([3, 0, 3], "int64")),
    Row("insert", lambda np, x: np.insert(x, 1, 7), X),
    Row("insert a column", lambda np, x, y: np.insert(x, -1, y, 1), X, normal(2), edges=False),
    Row("insert at a slice", lambda np, x, y: np.insert(x, slice(0, 4, 2), y), V, normal(2), edges=False),
    Row("insert at places", lambda np, x, at, y: np.insert(x, at, y), V, given([5, 0, 0], "int64"), normal(3)),
    Row("insert a number at places", lambda np, x, at: np.insert(x, at, 7, 0), X, given([0, 2], "int64")),
    Row("diag", lambda np, x: np.diag(x, 1), X),
    Row("diag of a vector", lambda np, x: np.diag(x, -1), normal(3)),
    Row("diagflat", lambda np, x: np.diagflat(x, 1), normal(2, 2)),
    Row("diagonal", lambda np, x: np.diagonal(x, -1, 2, 0), normal(2, 3, 3)),
    Row("diag_indices_from", lambda np, x: np.diag_indices_from(x), normal(3, 3), hybridize=False),
    Row("tril", lambda np, x: np.tril(x, -1), normal(2, 3, 3)),
    Row("tril of a vector", lambda np, x: np.tril(x), normal(3)),
    Row("unravel_index", lambda np, x: np.unravel_index(x, (3, 4)), integers(0, 12, 5), hybridize=False),
    Row(
        "unravel_index by columns", lambda np, x: np.unravel_index(x, (3, 4), "F"), integers(0, 12, 5), hybridize=False
    ),
]
