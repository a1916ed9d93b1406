from tests.mxnet.numpy.table import Row, integers, normal

X, V = normal(2, 3), normal(3)
ROWS = [
    Row("concatenate", lambda np, x, y: np.concatenate([x, y], -1), X, normal(2, 1)),
    Row("concatenate flat", lambda np, x, y: np.concatenate((x, y), None), X, V),
    Row("concatenate mixed types", lambda np, x, y: np.concatenate([x, y]), V, integers(0, 9, 2)),
    Row("append", lambda np, x, y: np.append(x, y), X, V),
    Row("stack", lambda np, x, y: np.stack([x, y], 1), X, X),
    Row("vstack", lambda np, x, y: np.vstack([x, y]), X, V),
    Row("row_stack", lambda np, x, y: np.row_stack([x, y]), V, V, expect=lambda np, x, y: np.vstack([x, y])),
    Row("hstack", lambda np, x, y: np.hstack([x, y]), X, X),
    Row("hstack of vectors", lambda np, x, y: np.hstack([x, y]), V, V),
    Row("dstack", lambda np, x, y: np.dstack([x, y]), X, X),
    Row("column_stack", lambda np, x, y: np.column_stack([x, y]), normal(2), X),
    Row("split", lambda np, x: np.split(x, 3, 1), X),
    Row("split at places", lambda np, x: np.split(x, [1, 4]), normal(6)),
    Row("split at falling places", lambda np, x: np.split(x, [4, 2, 9]), normal(6)),
    Row("array_split", lambda np, x: np.array_split(x, 3), normal(7)),
    Row("vsplit", lambda np, x: np.vsplit(x, 2), X),
    Row("hsplit", lambda np, x: np.hsplit(x, [1]), X),
    Row("hsplit of a vector", lambda np, x: np.hsplit(x, 3), V),
    Row("dsplit", lambda np, x: np.dsplit(x, 2), normal(1, 3, 2)),
]
