from tests.mxnet.numpy.table import Row

ROWS = [
    Row("zeros", lambda np: np.zeros((2, 0, 3))),
    Row("ones", lambda np: np.ones((), dtype="int32")),
]
