from tests.mxnet.numpy.table import Row, normal

ROWS = [
    Row("reshape", lambda np, x: x.reshape(-1, 2), normal(2, 3)),
    Row("reshape by columns", lambda np, x: np.reshape(x, (3, -1), order="F"), normal(2, 3)),
    Row("transpose", lambda np, x: x.T, normal(2, 3, 2)),
    Row("transpose by axes", lambda np, x: x.transpose(1, -1, 0), normal(2, 3, 2)),
]
